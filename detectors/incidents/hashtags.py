"""Hashtags tie a post to its story when its place is missing or misread."""

import re
from functools import lru_cache
from zlib import crc32

from detectors.incidents.cues import cues_in
from detectors.incidents.wording import MAX_CHARACTERS, words_of
from detectors.records import Mention

TAGS_READ = 4
MAX_TAGS = 2000
OWNED = 3  # A story owns a tag once it has used it this many times more than all the others.
MOST_CREDIT = 6  # So that a tag which is used everywhere soon belongs to no story.

_HASHTAG = re.compile(r"#\w{4,}")


def tags_in(text: str, mentions: list[Mention]) -> tuple[int, ...]:
    """Checksums of the hashtags that could name one attack: not #breaking, and not a place."""
    if "#" not in text:
        return ()
    tags = [
        tag
        for found in _HASHTAG.finditer(text, 0, MAX_CHARACTERS)
        if (tag := _checksum(found[0]))
        and not any(found.start() <= mention.start < found.end() for mention in mentions)
    ]
    return tuple(tags[:TAGS_READ])


@lru_cache(maxsize=10_000)
def _checksum(hashtag: str) -> int | None:
    words = words_of(hashtag)
    joined = b"".join(words)
    return None if b"news" in joined or cues_in(words) else crc32(joined)


class Hashtags:
    """Which story each tag is mostly used in, by a running majority vote."""

    def __init__(self, claims: dict[int, tuple[int, int]]) -> None:
        self.claims = claims  # A story's serial and its credit; the least recently used first.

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
