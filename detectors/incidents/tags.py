"""Hashtags and proper names tie a post to its story when its place is missing or misread."""

import re
from collections.abc import Callable
from functools import lru_cache
from zlib import crc32

import msgspec

from detectors.incidents.cues import cues_in
from detectors.incidents.geography import is_wide
from detectors.incidents.report import Report
from detectors.incidents.talk import HOUR
from detectors.incidents.wording import MAX_CHARACTERS, words_of
from detectors.records import Location

TAGS_READ = 4
MAX_TAGS = 2000
MAX_WAITING = 32
OWNED = 3  # A story owns a tag once it has used it this many times more than all the others.
MOST_CREDIT = 6  # So that a tag which is used everywhere soon belongs to no story.

_HASHTAG = re.compile(r"#\w{3,}")
_CAPITALISED = re.compile(r"[A-Z][a-zà-ÿ]++(?: ++[A-Z][a-zà-ÿ]++)+")
_LONGEST_NAME = 4  # Words. A longer run of capitals is a headline.
_COMMONPLACE = frozenset(
    b"the a high middle elementary school police department county sheriff office city state "
    b"president prime minister community college university watch live video photo update says "
    b"my god".split()
)


def hashtags_in(text: str, location: Location) -> tuple[int, ...]:
    """Checksums of the hashtags that could name one attack: not #breaking, and not a country."""
    if "#" not in text:
        return ()
    scene = location.place
    tags = []
    for found in _HASHTAG.finditer(text, 0, MAX_CHARACTERS):
        if tag := _checksum(found[0]):
            start, end = found.span()
            for mention in location.mentions:
                place = mention.place
                if start <= mention.start < end and (place != scene or is_wide(place)):
                    break
            else:
                tags.append(tag)
    return tuple(tags[:TAGS_READ])


def names_in(text: str) -> tuple[int, ...]:
    """Checksums of names such as "Maple Grove College", equal to those of their hashtags."""
    names = _CAPITALISED.findall(text, 0, MAX_CHARACTERS)[:TAGS_READ]
    return tuple(filter(None, map(_checksum, names))) if names else ()


@lru_cache(maxsize=10_000)
def _checksum(phrase: str) -> int | None:
    words = words_of(phrase)
    joined = b"".join(words)
    if len(words) > _LONGEST_NAME or b"news" in joined or _COMMONPLACE.issuperset(words):
        return None
    return None if cues_in(words) else crc32(joined)


class Tags(msgspec.Struct, array_like=True):
    """Which story each tag is mostly used in, by a running majority vote."""

    claims: dict[int, tuple[int, int]] = {}  # A serial and its credit; least recently used first.
    waiting: list[tuple[tuple[int, ...], Report]] = []  # Reports with tags, but no story yet.

    def count(self, tags: tuple[int, ...], serial: int) -> None:
        for tag in tags:
            holder, credit = self.claims.pop(tag, (serial, 0))
            credit = min(credit + 1, MOST_CREDIT) if holder == serial else credit - 1
            if credit:
                self.claims[tag] = (holder, credit)
        while len(self.claims) > MAX_TAGS:
            del self.claims[next(iter(self.claims))]

    def holder(self, tags: tuple[int, ...], least_credit: int) -> int | None:
        """The serial of the story with the best claim to any of these tags."""
        best = None
        for tag in tags:
            claim = self.claims.get(tag)
            if claim and claim[1] >= least_credit:
                best, least_credit = claim[0], claim[1] + 1
        return best

    def wait(self, tags: tuple[int, ...], report: Report) -> None:
        self.waiting.append((tags, report))
        del self.waiting[:-MAX_WAITING]

    def collect(self, tags: tuple[int, ...], time: float) -> list[Report]:
        """Give up the waiting reports of the last hour that share any of these tags."""
        wanted, found, kept = set(tags), [], []
        for entry in self.waiting:
            if not wanted.isdisjoint(entry[0]) and abs(time - entry[1].time) <= HOUR:
                found.append(entry[1])
            else:
                kept.append(entry)
        self.waiting = kept
        return found

    def drop(self, is_gone: Callable[[Report], bool]) -> None:
        self.waiting = [entry for entry in self.waiting if not is_gone(entry[1])]
