"""From posts to detections: all the work on a post's text, which needs no memory."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from msgspec.structs import replace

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
_NOWHERE = Location([], None)

_SENT_FROM = re.compile(r"(?:\b(?:from|here in|depuis|desde)|(?<!\w)من) #?$", re.IGNORECASE)


class Screener:
    """Picks out and locates the posts that bear on an attack, for or against."""

    def __init__(self, classifier: "Classifier", locator: "Locator") -> None:
        self._classifier = classifier
        self._locator = locator

    def screen(self, posts: Sequence[Post]) -> list[Detection]:
        texts = [post.text for post in posts]
        readings = dict.fromkeys(_plain_denials(texts), _UNREAD)
        readings.update(self._classifier.screen(texts))
        if not readings:
            return []
        drafts = drafts_of([(posts[index], readings[index]) for index in sorted(readings)])
        locations = self._locator.locate_all([draft.post.text for draft in drafts])
        return list(filter(_may_find_a_story, map(placed, drafts, locations)))


def _plain_denials(texts: list[str]) -> Iterator[int]:
    """The indices of texts like "False alarm in Lyon", which hold no keyword for the gate."""
    encoded = list(map(str.encode, texts))
    joined, ends = b"".join(encoded).lower(), None
    for phrase in _PLAIN_DENIALS:
        at = joined.find(phrase)
        while at >= 0:
            ends = ends or list(accumulate(map(len, encoded)))
            index = bisect_right(ends, at)
            yield index
            at = joined.find(phrase, ends[index])


def drafts_of(read: Sequence[tuple[Post, Reading]]) -> list[Detection]:
    """What the words alone say, of the posts that may count for or against an attack."""
    # One step at a time for the whole batch keeps each step's tables in the processor's cache.
    words = [words_of(post.text) for post, _ in read]
    cues = list(map(cues_in, words, [post.created_at for post, _ in read]))
    return [
        Detection(post, reading, _NOWHERE, its_cues, sketch(post.text, its_words))
        for (post, reading), its_words, its_cues in zip(read, words, cues, strict=True)
        if reading.score >= LEAST_SCORE or its_cues & AGAINST
    ]


def placed(detection: Detection, location: Location) -> Detection:
    """Finish a draft."""
    text = detection.post.text
    detection.hashtags, detection.names = hashtags_in(text, location), names_in(text)
    if detection.cues & SOLIDARITY:
        location = _without_sender(text, location)
    elif detection.cues & DENIAL and not location.place:
        location = replace(location, place=_likeliest(location.mentions))
    # Only the mentions that could point the tracker to another story need to travel.
    scene, others = location.place, []
    for mention in location.mentions:
        if mention.place == scene:
            detection.namesakes = detection.namesakes or mention.namesakes
        elif scene and encloses(mention.place, scene):
            detection.cues |= PINNED
        else:
            others.append(mention)
    detection.location = Location(others, scene, location.unplaced)
    return detection


def _may_find_a_story(detection: Detection) -> bool:
    """A name is a looser tie than a place or hashtag, so it serves only for a report."""
    if detection.location.place or detection.hashtags:
        return True
    is_named = detection.names or detection.location.unplaced
    return bool(is_named) and detection.reading.label != "normal"


def _without_sender(text: str, location: Location) -> Location:
    """In "Pray for Paris, from London", London is only where the writer is."""
    mentions = [
        mention
        for mention in location.mentions
        if not _SENT_FROM.search(text, max(0, mention.start - 10), mention.start)
    ]
    if len(mentions) == len(location.mentions) or any(m.place == location.place for m in mentions):
        return replace(location, mentions=mentions)
    return replace(location, mentions=mentions, place=_likeliest(mentions))


def _likeliest(mentions: list[Mention]) -> Place | None:
    return max(mentions, key=lambda mention: mention.scene).place if mentions else None
