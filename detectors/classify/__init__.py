"""Tell posts that report an attack from all the others."""

from detectors.classify.classifier import Classifier

__all__ = ["Classifier"]
