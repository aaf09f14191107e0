"""The rule that tells a severe attack from an attack. No public corpus labels severity."""

from collections.abc import Sequence

from detectors.classify.passages import Passages
from detectors.classify.tolls import Toll

LEAST_KILLED = 4
LEAST_CASUALTIES = 10


def are_severe(passages: Passages, tolls: Sequence[Toll]) -> list[bool]:
    says_mass = passages.have_any({"MASS"}).tolist()
    return [mass or _is_heavy(toll) for mass, toll in zip(says_mass, tolls, strict=True)]


def _is_heavy(toll: Toll) -> bool:
    killed = toll.killed or 0
    return killed >= LEAST_KILLED or killed + (toll.wounded or 0) >= LEAST_CASUALTIES or toll.many
