"""Tools for running Tocsin and what it needs."""
