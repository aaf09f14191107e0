"""Analyses of recorded events, and the worker that runs them on a schedule."""
