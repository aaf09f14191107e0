"""The rule that tells a severe attack from an attack. No public corpus labels severity."""

from detectors.classify.matching import Passage
from detectors.classify.tolls import Toll

LEAST_KILLED = 4
LEAST_CASUALTIES = 10


def is_severe(passage: Passage, toll: Toll) -> bool:
    killed = toll.killed or 0
    return (
        killed >= LEAST_KILLED
        or killed + (toll.wounded or 0) >= LEAST_CASUALTIES
        or toll.many
        or "MASS" in passage.terms
    )
