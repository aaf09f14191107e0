"""What the default classifiers see of a text."""

import math
from itertools import combinations, pairwise

from detectors.classify.matching import Passage

Feature = str | tuple[str, str]

# Concepts that explain a blast or a toll without an attacker. That a text has none is a feature.
CAUSES = frozenset({"ACCIDENT", "INDUSTRY", "CRASH", "DISASTER", "ILLNESS", "ANIMAL"})


def features(passage: Passage) -> set[Feature]:
    """Give the words, their concepts, neighbouring terms, and every pair of concepts.

    Concepts are what carries over from one attack, and one language, to the next. Pairs let a
    linear model tell an explosion at a market from one at a factory.
    """
    found = {keyword.concept + "+" for keyword in passage.keywords.values()}
    found.add("UNEXPLAINED+" if CAUSES.isdisjoint(passage.terms) else "EXPLAINED+")
    concepts = sorted(found)
    return {*passage.words, *concepts, *pairwise(passage.terms), *combinations(concepts, 2)}


def is_concept(feature: Feature) -> bool:
    return isinstance(feature, str) and feature.endswith("+")


def scale(feature_count: int) -> float:
    """Give the value of each feature, so that long and short texts are judged alike."""
    return 1 / math.sqrt(feature_count + 10)
