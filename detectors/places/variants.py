"""Places whose names are spelt differently from any spelling that the index has."""

from difflib import SequenceMatcher
from functools import lru_cache

from detectors.places.gazetteer import Gazetteer
from detectors.places.names import Option
from detectors.places.spelling import key_of, skeleton, without_articles

ALIKE = 0.7  # The share of letters that two spellings of a name have in common, at the least.


class Variants:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.options = lru_cache(20_000)(self._options)

    def _options(self, key: str, country: str, least: float = ALIKE) -> list[Option]:
        """The country's places that sound like the name. The less alike, the lower the prior."""
        if len(key) < 4 or not key.isascii():
            return []
        options = []
        long_skeleton = len(skeleton(key)) >= 5
        for entry in self._gazetteer.sounding_like(key, country):
            alike = likeness(key, key_of(entry.place.name))
            if alike >= least - 0.2 * long_skeleton:
                options.append((entry.fame - 0.5 - 5 * (1 - alike), entry))
        return options


def likeness(one: str, other: str) -> float:
    one, other = (without_articles(key).replace(" ", "") for key in (one, other))
    return 1.0 if one == other else SequenceMatcher(None, one, other).ratio()
