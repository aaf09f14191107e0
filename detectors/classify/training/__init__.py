"""Fit and measure the classifiers. Nothing here is imported to classify a post."""
