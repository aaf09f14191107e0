"""Find the places that a text names, and the one where something happened. All offline."""

from detectors.places.locator import Locator

__all__ = ["Locator"]
