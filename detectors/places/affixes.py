"""Names inside longer words: hashtags, Arabic prefixes, Turkish and Russian endings."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import add

from detectors.places import cues
from detectors.places.spelling import fold

_TAG_OPENINGS = cues.words("""prayfor prayersfor prayingfor pray4 prayers4 pray standwith istandwith
    westandwith jesuis save free help occupy visit attackon attackin bombingin shootingin
    attentat attentats atentado""")
_AFTER_A_NAME = cues.HAPPENINGS | cues.words("strong news police pd wx airport breaking")
_TAG = re.compile(
    "({})?(.+?)({})?({})?(\\d*)".format(
        "|".join(sorted(_TAG_OPENINGS, reverse=True)),
        "|".join(sorted(cues.VENUES)),
        "|".join(sorted(_AFTER_A_NAME)),
    )
)
_CODE_AND_WORD = re.compile("([A-Z]{2,})([a-z]+)")
# In a tag's shape, A is a capital, a is a small letter, 9 is a digit and o is any other letter.
# A capital next to a small letter starts a word.
_WORD_SHAPE = re.compile("_|9+|[Aao](?:[ao]+|(?<!a)A(?!a))*")
_LONGEST_TAG = 60

# Each is an affix, what replaces it, and whether it means "in".
_ARABIC = [("وب", "", True), ("ب", "", True), ("و", "", False), ("لل", "ال", False)]
_ARABIC += [("ل", "", False), ("ف", "", False)]
_TURKISH = re.compile(r"(.{4,}?)(?:(n?[dt][ae](?:ki)?)|n?[dt][ae]n)")
_SLAVIC = re.compile(r"(.{3,}?)(?:ом|ой|ем|ии|ию|ії|[еуыиаіяю])")
_SLAVIC_NOMINATIVES = ("", "а", "ь", "я", "ия", "ія", "ый", "ий", "о", "е")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")


def stems(key: str) -> Iterator[tuple[str, bool]]:
    """What a word may be an inflection of, and whether the inflection means "in"."""
    if "\u0600" <= key[0] <= "\u06ff":
        for prefix, restored, locative in _ARABIC:
            if key.startswith(prefix) and len(key) > len(prefix) + 2:
                yield restored + key[len(prefix) :], locative
    elif "\u0400" <= key[0] <= "\u04ff":
        if found := _SLAVIC.fullmatch(key):
            for ending in _SLAVIC_NOMINATIVES:
                yield fold(found[1] + ending), False
    elif found := _TURKISH.fullmatch(key):
        yield found[1], bool(found[2])


def split_tag(tag: str, is_name: Callable[[str], bool]) -> list[str]:
    """Cut a hashtag into pieces that join up to it again: at capitals, or around a known name."""
    if len(tag) > _LONGEST_TAG or is_name(tag):
        return [tag]
    code_first = _CODE_AND_WORD.fullmatch(tag)
    if code_first and code_first[2] in _AFTER_A_NAME:  # #TXshooting is not "T Xshooting".
        return list(code_first.groups())
    if tag.isalpha() and tag[1:].islower():
        return _around_name(tag, is_name)
    shape = "".join(map(_shape, tag))
    pieces = [tag[found.start() : found.end()] for found in _WORD_SHAPE.finditer(shape)]
    return [part for piece in pieces for part in _around_name(piece, is_name)]


@lru_cache(1_000)
def _shape(character: str) -> str:
    if character.isdigit():
        return "9"
    if character.isupper():
        return "A"
    return "a" if character.islower() else "_" if character == "_" else "o"


def _around_name(piece: str, is_name: Callable[[str], bool]) -> list[str]:
    found = _TAG.fullmatch(piece.lower()) if len(piece) > 6 and piece.isascii() else None
    if not found or found[2] == found[0] or is_name(piece):
        return [piece]
    opening, name, venue, ending, number = found.groups("")
    if venue and is_name(name + venue):  # Zanzibar is no bar.
        name, venue = name + venue, ""
    elif not is_name(name):
        return [piece]
    cuts = accumulate(map(len, (opening, name, venue, ending, number)), initial=0)
    return [piece[start:end] for start, end in pairwise(cuts) if start < end]


def is_unspaced(token: str) -> bool:
    """Chinese, Japanese and Thai put no spaces between words, and Korean joins its particles."""
    return not token.isascii() and _UNSPACED.search(token) is not None


class UnspacedSplitter:
    def __init__(self, names: list[str]) -> None:
        self._by_opening: dict[str, list[str]] = {}
        for name in sorted(names, key=len, reverse=True):
            self._by_opening.setdefault(name[:2], []).append(name)

    def split(self, token: str) -> list[str]:
        """Cut out the longest known names, from left to right."""
        pieces: list[str] = []
        done = 0
        for start, opening in enumerate(map(add, token, token[1:])):
            if opening in self._by_opening and start >= done:
                for name in self._by_opening[opening]:
                    if token.startswith(name, start):
                        pieces += token[done:start], name
                        done = start + len(name)
                        break
        return [piece for piece in (*pieces, token[done:]) if piece]
