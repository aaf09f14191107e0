"""From posts to detections: all the work on a post's text, which needs no memory."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from detectors.incidents.cues import DENIAL, PINNED, SOLIDARITY, cues_in
from detectors.incidents.geography import encloses
from detectors.incidents.report import AGAINST
from detectors.incidents.tags import hashtags_in, names_in
from detectors.incidents.wording import sketch, words_of
from detectors.records import Detection, Location, Mention, Place, Post, Reading

if TYPE_CHECKING:
    from detectors.classify import Classifier
    from detectors.places import Locator

# Below the classifier's own threshold, a post can still help to corroborate others.
LEAST_SCORE = 0.25

# Each costs a pass over every post, so these are only the commonest of the denial cues.
_PLAIN_DENIALS = [
    phrase.encode()
    for phrase in ("hoax", "false alarm", "fausse alerte", "falsa alarma", "asılsız", "كاذب")
]
_UNREAD = Reading("normal", 0.0, (0.0, 0.0, 0.0))

_SENT_FROM = re.compile(r"(?:\b(?:from|here in|depuis|desde)|(?<!\w)من) #?$", re.IGNORECASE)


class Screener:
    """Picks out and locates the posts that bear on an attack, for or against."""

    def __init__(self, classifier: "Classifier", locator: "Locator") -> None:
        self._classifier = classifier
        self._locator = locator

    def screen(self, posts: Sequence[Post]) -> list[Detection]:
        detections = []
        texts = [post.text for post in posts]
        readings = dict.fromkeys(_plain_denials(texts), _UNREAD) | dict(
            self._classifier.screen(texts)
        )
        for index, reading in sorted(readings.items()):
            post = posts[index]
            words = words_of(post.text)
            cues = cues_in(words, post.created_at)
            if reading.score >= LEAST_SCORE or cues & AGAINST:
                location = self._locator.locate(post.text)
                detection = _detection(post, reading, location, words, cues)
                is_named = detection.names and reading.label != "normal"
                if detection.location.place or detection.hashtags or is_named:
                    detections.append(detection)
        return detections


def _plain_denials(texts: list[str]) -> Iterator[int]:
    """The indices of texts like "False alarm in Lyon", which hold no keyword for the gate."""
    encoded = list(map(str.encode, texts))
    joined, ends = b"\n".join(encoded).lower(), None
    for phrase in _PLAIN_DENIALS:
        at = joined.find(phrase)
        while at >= 0:
            ends = ends or list(accumulate(len(text) + 1 for text in encoded))
            index = bisect_right(ends, at)
            yield index
            at = joined.find(phrase, ends[index])


def describe(post: Post, reading: Reading, location: Location) -> Detection:
    """Make the detection for a post that is already classified and located."""
    words = words_of(post.text)
    return _detection(post, reading, location, words, cues_in(words, post.created_at))


def _detection(
    post: Post, reading: Reading, location: Location, words: list[bytes], cues: int
) -> Detection:
    hashtags = hashtags_in(post.text, location)
    if cues & SOLIDARITY:
        location = _without_sender(post.text, location)
    elif cues & DENIAL and not location.place:
        location = Location(location.mentions, _likeliest(location.mentions))
    scene = location.place
    if scene and any(encloses(mention.place, scene) for mention in location.mentions):
        cues |= PINNED
    return Detection(
        post, reading, location, cues, sketch(post.text, words), hashtags, names_in(post.text)
    )


def _without_sender(text: str, location: Location) -> Location:
    """In "Pray for Paris, from London", London is only where the writer is."""
    mentions = [
        mention
        for mention in location.mentions
        if not _SENT_FROM.search(text, max(0, mention.start - 10), mention.start)
    ]
    if len(mentions) == len(location.mentions) or any(m.place == location.place for m in mentions):
        return Location(mentions, location.place)
    return Location(mentions, _likeliest(mentions))


def _likeliest(mentions: list[Mention]) -> Place | None:
    return max(mentions, key=lambda mention: mention.scene).place if mentions else None
