"""Read how many were killed and wounded."""

from detectors.classify.tolls.reader import Toll, read_toll

__all__ = ["Toll", "read_toll"]
