"""Posts in, findings out: weigh, classify and locate."""

from collections import deque
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from statistics import median_low

import msgspec
import structlog
from msgspec.structs import replace

from detectors.records import Detection, Post
from detectors.screen import Screener
from stream import metrics
from stream.authors import hide_authors
from stream.decoding import dead_letter
from stream.geocoder import Geocoder
from stream.messages import Findings
from stream.publisher import TopicPublisher
from stream.stages.ordering import rough_size
from stream.topics import POSTS
from stream.transport.base import Batch, Delivery

log = structlog.get_logger()

# The clock is the median time of this many posts, so no few absurd dates can move it.
CLOCK_POSTS = 9
MAX_FINDINGS_BYTES = 4 * 2**20


class Screening:
    def __init__(self, screener: Screener, geocoder: Geocoder, publish: TopicPublisher) -> None:
        self._screener, self._geocoder, self._publish = screener, geocoder, publish
        # The latest times seen, for each (partition, exercise).
        self._recent = lru_cache(1024)(lambda *_: deque[datetime](maxlen=CLOCK_POSTS))

    async def handle(self, delivery: Delivery) -> None:
        findings: list[Findings] = []
        for batch in delivery.batches:
            findings += await self._screen(batch)
        await self._publish.findings(findings)

    async def _screen(self, batch: Batch) -> list[Findings]:
        posts = [post for post in batch.items if not post.deleted]
        detections = await self._detect(posts)
        await self._geocoder.place_detections(detections)
        hide_authors((found.post for found in detections), self._publish.salt)
        metrics.DETECTIONS.inc(len(detections))
        findings = Findings(detections=detections, clocks=self._clocks(batch, posts))
        if len(posts) < len(batch.items):
            findings.deleted = [post.id for post in batch.items if post.deleted]
        return list(_with_offsets(findings, batch))

    async def _detect(self, posts: Sequence[Post]) -> list[Detection]:
        """Should a post break a detector, find it by halving, so that the stream goes on."""
        try:
            return self._screener.screen(posts)
        except Exception as error:
            if len(posts) > 1:
                half = len(posts) // 2
                return await self._detect(posts[:half]) + await self._detect(posts[half:])
            log.exception("a post broke the detectors", post=posts[0].id)
            hide_authors(posts, self._publish.salt)
            original = msgspec.json.encode(posts[0])
            await self._publish.dead_letters([dead_letter(POSTS, "agent", repr(error), original)])
            return []

    def _clocks(self, batch: Batch, posts: Sequence[Post]) -> dict[str, datetime]:
        partition = batch.span.partition if batch.span else None
        clocks = {}
        for exercise, run in groupby(posts, attrgetter("exercise")):
            recent = self._recent(partition, exercise)
            recent.extend(map(attrgetter("created_at"), run))
            if len(recent) >= 3:
                clocks[exercise or ""] = median_low(recent)
        return clocks


def _with_offsets(findings: Findings, batch: Batch) -> Iterator[Findings]:
    """Say where in Kafka the findings came from, in parts that each fit a record."""
    if batch.span is None:
        yield findings
        return
    offset_of = dict(zip(map(id, batch.items), batch.offsets, strict=True))
    part, size, rest = Findings(), 0, batch.span
    for detection in findings.detections:
        offset = offset_of[id(detection.post)]
        if size > MAX_FINDINGS_BYTES:
            part.span, rest = replace(rest, end=offset), replace(rest, start=offset)
            yield part
            part, size = Findings(), 0
        part.detections.append(detection)
        part.offsets.append(offset)
        size += rough_size(detection)
    part.span, part.clocks, part.deleted = rest, findings.clocks, findings.deleted
    yield part
