"""Turn reports into incidents: one for each attack, opened, updated and closed."""

from detectors.incidents.tracker import Tracker

__all__ = ["Tracker"]
