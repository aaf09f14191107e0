"""A detection as the tracker weighs it."""

from zlib import crc32

import msgspec

from detectors.alerts import Evidence
from detectors.incidents.cues import ACCIDENT, BREAKING, DENIAL, OLD_NEWS, SEQUEL, SOLIDARITY
from detectors.records import Detection, Place

MAX_QUOTE = 300
MAX_URL = 500
UNPLACED = 0.4  # The worth of a report that only a hashtag ties to its story.
AGAINST = DENIAL | OLD_NEWS | ACCIDENT


class Report(msgspec.Struct, array_like=True, gc=False):
    """What one post adds to the talk about a place."""

    time: float
    weight: float  # As a witness: 1 for a sure report of breaking news, 0 for talk against.
    cues: int
    wording: int
    origin: int  # Shared by a post and its reposts.
    author: int  # 0 if unknown.
    place: Place | None
    killed: int | None
    wounded: int | None
    evidence: Evidence


def weigh(score: float, cues: int) -> float:
    if cues & AGAINST:
        return 0.0
    if cues & (SOLIDARITY | SEQUEL):
        return 0.4 * score
    return score if cues & BREAKING else 0.8 * score


def origin_of(post_id: str) -> int:
    return crc32(post_id.encode())


def report_of(detection: Detection, time: float, place: Place | None) -> Report:
    post, reading = detection.post, detection.reading
    assert post.created_at is not None
    # X's terms let third parties have a post's id, but not its text.
    text = None if post.source == "x" else post.text[:MAX_QUOTE]
    url = post.url if post.url and len(post.url) <= MAX_URL else None
    return Report(
        time,
        weigh(reading.score, detection.cues) * (1 if place else UNPLACED),
        detection.cues,
        int.from_bytes(detection.wording),
        origin_of(post.repost_of or post.id),
        crc32(post.author.encode()) if post.author else 0,
        place,
        reading.killed,
        reading.wounded,
        Evidence(post.id, post.created_at, reading.score, text, url, post.source),
    )
