"""Measurements of speed, accuracy and fault tolerance. None of this is installed."""
