"""Rebuilds the shipped index: `python -m detectors.places.build`. See docs/places.md."""
