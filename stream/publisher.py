"""Typed ways to put records on the topics."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from detectors.alerts import Alert
from detectors.events import Event, GradedEvent
from detectors.records import Post
from stream import metrics, topics
from stream.authors import hide_authors
from stream.decoding import decode
from stream.messages import DeadLetter, Findings, Result, Review
from stream.transport.base import Transport

# Large inputs go in slices, so that the event loop stays responsive between them.
SLICE = 5000


class TopicPublisher:
    """Keeps the contract of `stream.services.Publisher`."""

    def __init__(self, transport: Transport, salt: bytes) -> None:
        self.transport, self.salt = transport, salt

    async def _in_slices(self, topic: topics.Topic, items: Sequence[object]) -> None:
        for start in range(0, len(items), SLICE):
            await self.transport.publish(topic, items[start : start + SLICE])

    async def posts(self, posts: Sequence[Post]) -> None:
        if self.transport.redelivers:  # It stores them. Otherwise only detections are ever kept.
            hide_authors(posts, self.salt)
        await self._in_slices(topics.POSTS, posts)

    async def events(self, events: Sequence[Event]) -> None:
        await self._in_slices(topics.EVENTS, events)

    async def submit(self, topic: topics.Topic, items: Sequence[Any]) -> None:
        """Posts or events, whichever the topic carries."""
        await (self.posts if topic is topics.POSTS else self.events)(items)

    async def findings(self, findings: Sequence[Findings]) -> None:
        await self.transport.publish(topics.DETECTIONS, findings)

    async def review(self, review: Review) -> None:
        await self.findings([Findings(review=review)])

    async def graded_events(self, events: Sequence[GradedEvent]) -> None:
        await self.transport.publish(topics.GRADED_EVENTS, events)

    async def results(self, results: Sequence[Result]) -> None:
        await self.transport.publish(topics.MODELS, results)

    async def alerts(self, alerts: Sequence[Alert]) -> None:
        await self.transport.publish(topics.ALERTS, alerts)
        for alert in alerts:
            metrics.ALERTS.labels(alert.kind).inc()

    async def dead_letters(self, letters: Sequence[DeadLetter]) -> None:
        await self._in_slices(topics.DEAD_LETTERS, letters)
        for letter in letters:
            metrics.DEAD_LETTERS.labels(letter.topic).inc()

    async def resubmit(self, letters: Sequence[DeadLetter]) -> list[DeadLetter]:
        """Send the letters that can now be read. Return the others, with their present reasons."""
        unread = [letter for letter in letters if letter.topic not in topics.INPUTS]
        for name, topic in topics.INPUTS.items():
            own = [letter for letter in letters if letter.topic == name]
            items, rejects = decode(topic, [letter.original for letter in own])
            await self.submit(topic, items)
            reasons = {reject.where: reject.reason for reject in rejects}
            unread += [replace(own[index], reason=reason) for index, reason in reasons.items()]
            read = [letter for index, letter in enumerate(own) if index not in reasons]
            cancelled = [replace(letter, original=b"", resubmitted=True) for letter in read]
            await self._in_slices(topics.DEAD_LETTERS, cancelled)
        return unread
