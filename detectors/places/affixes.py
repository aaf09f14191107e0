"""Names inside longer words: hashtags, Arabic prefixes, Turkish and Russian endings."""

import re
from collections.abc import Callable, Iterator

from detectors.places import cues
from detectors.places.spelling import fold

_TAG_OPENINGS = """prayfor prayersfor prayingfor pray4 prayers4 pray standwith istandwith westandwith
    jesuis save free help occupy visit attackon attackin bombingin shootingin attentat attentats
    atentado""".split()
_TAG_ENDINGS = """strong underattack news police pd wx marathon airport cafe cafesiege breaking
    schoolshooting marathonbombing terrorattacks""".split()
_TAG = re.compile(
    "({})?(.+?)({})?(\\d*)".format(
        "|".join(sorted(_TAG_OPENINGS, key=len, reverse=True)),
        "|".join([*sorted(cues.HAPPENINGS), *_TAG_ENDINGS]),
    )
)
_LONGEST_TAG = 60

# Each is an affix, what replaces it, and whether it means "in".
_ARABIC = [("وب", "", True), ("ب", "", True), ("و", "", False), ("لل", "ال", False)]
_ARABIC += [("ل", "", False), ("ف", "", False)]
_TURKISH = re.compile(r"(.{4,}?)(?:(n?[dt][ae](?:ki)?)|n?[dt][ae]n)")
_SLAVIC = re.compile(r"(.{3,}?)(?:ом|ой|ем|ии|ию|ії|[еуыиаіяю])")
_SLAVIC_NOMINATIVES = ("", "а", "ь", "я", "ия", "ія", "ый", "ий", "о", "е")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")
_LONGEST_UNSPACED = 8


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
    cuts = [0, *(n for n in range(1, len(tag)) if _starts_word(tag, n)), len(tag)]
    pieces = [tag[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]
    return [part for piece in pieces for part in _around_name(piece, is_name)]


def _starts_word(tag: str, n: int) -> bool:
    before, here, after = tag[n - 1], tag[n], tag[n + 1 : n + 2]
    if "_" in (before, here) or before.isdigit() != here.isdigit():
        return True
    return here.isupper() and (before.islower() or after.islower())


def _around_name(piece: str, is_name: Callable[[str], bool]) -> list[str]:
    found = _TAG.fullmatch(piece.lower()) if piece.isascii() else None
    if not found or found[2] == found[0] or is_name(piece) or not is_name(found[2]):
        return [piece]
    start, end = found.span(2)
    return [part for part in (piece[:start], piece[start:end], piece[end:]) if part]


def is_unspaced(token: str) -> bool:
    """Chinese, Japanese and Thai put no spaces between words, and Korean joins its particles."""
    return not token.isascii() and _UNSPACED.search(token) is not None


def split_unspaced(token: str, is_name: Callable[[str], bool]) -> list[str]:
    """Cut out the longest known names, from left to right."""
    pieces, done, start = [], 0, 0
    while start < len(token) - 1:
        ends = range(min(len(token), start + _LONGEST_UNSPACED), start + 1, -1)
        if end := next((end for end in ends if is_name(token[start:end])), 0):
            pieces += [token[done:start], token[start:end]]
            done = end
        start = end or start + 1
    return [piece for piece in (*pieces, token[done:]) if piece]
