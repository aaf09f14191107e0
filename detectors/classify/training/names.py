"""Find the names in a body of text, so that no model learns where an attack once happened."""

import re
from collections import Counter
from collections.abc import Sequence

from detectors.classify.folding import join, without_noise, words_and_marks

_CAPITALISED_OR_TAG = re.compile(r"(?:#|\b[A-ZÀ-ÞİА-Я])\w*")
_MOSTLY_CAPITALISED = 0.6


def names_in(texts: Sequence[str]) -> set[str]:
    """Give the folded words that are seldom written without a capital."""
    text = without_noise(join(texts))
    everywhere = Counter(words_and_marks(text).split())
    capitalised = Counter(words_and_marks(join(_CAPITALISED_OR_TAG.findall(text))).split())
    return {word for word, n in capitalised.items() if n > _MOSTLY_CAPITALISED * everywhere[word]}
