"""Read how many were killed and wounded."""

from detectors.classify.tolls.reader import Toll, read_tolls

__all__ = ["Toll", "read_tolls"]
