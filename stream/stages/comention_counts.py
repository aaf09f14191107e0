"""Count which names live attack reports mention together, for PageRank's Co personalization."""

import time
from collections import Counter
from datetime import UTC, datetime

from detectors.comentions import CoMentions
from detectors.records import derive_id
from stream.messages import Findings, Result
from stream.publisher import TopicPublisher
from stream.store import Store

MAX_PAIRS = 20_000
# The counts are only a prior, so a crash may cost those of this many seconds.
PUBLISH_SECONDS = 30


class CoMentionCounts:
    def __init__(self, store: Store, publish: TopicPublisher) -> None:
        self._store, self._publish = store, publish
        self._revision: str | None = None
        self._finder: CoMentions | None = None
        self._new = Counter[tuple[str, str]]()
        self._due = 0.0

    async def add(self, findings: list[Findings]) -> None:
        if finder := self._current_finder():
            reports = (d for f in findings for d in f.detections if d.reading.label != "normal")
            self._new.update(finder.pairs([d.post.text for d in reports if not d.post.exercise]))
        if self._new and time.monotonic() >= self._due:
            await self._publish_totals()

    def _current_finder(self) -> CoMentions | None:
        """The names to look for are those that the batch worker last ranked."""
        revision = self._store.revision("rank")
        if revision != self._revision and (rank := self._store.result("rank")):
            self._revision, self._finder = revision, CoMentions(rank.model.get("names", []))
        return self._finder

    async def _publish_totals(self) -> None:
        totals = Counter({(a, b): count for a, b, count in self._store.comentions()}) + self._new
        pairs = [(*pair, count) for pair, count in totals.most_common(MAX_PAIRS)]
        result = Result(
            name="comentions",
            revision=derive_id(totals.total()),
            computed_at=datetime.now(UTC),
            model={"pairs": pairs},
        )
        await self._publish.results([result])
        self._new, self._due = Counter(), time.monotonic() + PUBLISH_SECONDS
