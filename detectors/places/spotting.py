"""Pick out the stretches of a text that may name a place."""

import msgspec

from detectors.places import cues
from detectors.places.gazetteer import Entry, Kind
from detectors.places.names import Name, Names
from detectors.places.offsets import Offset
from detectors.places.spelling import ARTICLES
from detectors.places.vocabulary import COMMON
from detectors.places.words import Passage
from detectors.records import Place

APOSTROPHES = frozenset("'’‘`´")
_WITHIN_A_NAME = frozenset((" ", "", "-", "_", "  ", "\u00a0", " & ", "&", " #", "–")) | APOSTROPHES
_AFTER_INITIALS = frozenset((".", ". "))
_MOST_WORDS = 6


class Span(msgspec.Struct, gc=False):
    """Words `first` to `last` of a passage, and what is made of them step by step."""

    first: int
    last: int
    name: Name | None  # None: it looks like a name, but the index lacks it.
    # From the wording around it:
    evidence: float = 0  # That it is a place, less the name's doubt.
    wording: float = 0  # The same evidence, before that doubt is taken off.
    introduced: bool = False  # It is worded as a place: "in X", "X village".
    scene: float = 0
    kind: Kind | None = None  # What the text calls it.
    chained: bool = False  # It qualifies the span before it, as Texas does in "Paris, Texas".
    after_comma: bool = False
    offset: Offset | None = None  # The scene is this far from it: "20 km north of X".
    # From the other spans:
    chain: int = 0  # The same for a run of chained names: "Bama town, Borno state, Nigeria".
    entry: Entry | None = None
    belief: float = 0
    namesakes: tuple[Place, ...] = ()  # The other readings that further posts might favour.

    def repeats(self, other: "Span") -> bool:
        """A name said twice is no evidence for itself. All unknown names count as one."""
        return (self.name and self.name.key) == (other.name and other.name.key)


def spot(passage: Passage, names: Names) -> list[Span]:
    """The longest names from left to right, and capitalised words that may be unknown names."""
    spans, free = [], 0
    for first, word in enumerate(passage.words):
        if not word.notable or first < free:
            continue
        span = _longest_name(passage, first, names) if word.opens else None
        if span is None and word.name:
            span = Span(first, first, word.name)
        elif span is None and word.capital and word.rare:
            span = Span(first, _end_of_unknown(passage, first), None)
        if span:
            spans.append(span)
            free = span.last + 1
    return spans


def _longest_name(passage: Passage, first: int, names: Names) -> Span | None:
    words, last = passage.words, first
    key, longest = words[first].key, None
    while last - first + 1 < _MOST_WORDS:
        last += 1
        gap, word = passage.gaps[last], words[last]
        joined = gap in _WITHIN_A_NAME or (gap in _AFTER_INITIALS and len(words[last - 1].key) < 3)
        if not joined or not word.key:
            break
        key = f"{key} {word.key}"
        name, opens = names.look_up(key)
        if name and _cased_as_one(passage, first, last):
            longest = Span(first, last, name)
        if opens is None:
            break
    return longest


def _cased_as_one(passage: Passage, first: int, last: int) -> bool:
    """In "the Valley" and "Victoria falls" the two words are not one name."""
    head, tail = passage.words[first], passage.words[last]
    if len(head.key) == len(tail.key) == 1:
        return _are_whole_initials(passage, first, last)
    if head.lower_case and tail.capital:
        return head.key in ARTICLES
    if head.capital and tail.lower_case:
        return tail.use is not COMMON or len(tail.key) < 3 or tail.key in cues.KIND_WORDS
    return True


def _are_whole_initials(passage: Passage, first: int, last: int) -> bool:
    """R.I. is a state; "R I" and the start of R.I.P. are not."""
    gaps, words = passage.gaps, passage.words
    more_before = gaps[first] == "." and len(words[first - 1].key) == 1
    more_after = gaps[last + 1] == "." and len(words[last + 1].key) == 1
    return "." in gaps[last] and not more_before and not more_after


def _end_of_unknown(passage: Passage, first: int) -> int:
    """An unknown name runs on through rare capitalised words, and over an apostrophe."""
    last = first
    while last - first < 3:
        gap, word = passage.gaps[last + 1], passage.words[last + 1]
        inner = gap in APOSTROPHES and word.key not in cues.SUFFIXES
        if not word.key or not (inner or (gap in (" ", "-") and word.capital and word.rare)):
            break
        if word.name and word.name.prior > 5:
            break
        last += 1
    return last
