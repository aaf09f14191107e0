"""Read a Kafka topic in batches, and record progress only after each is handled."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import structlog
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import IllegalStateError

from stream import metrics
from stream.decoding import dead_letter, decode
from stream.messages import DeadLetter, Span
from stream.topics import DEAD_LETTERS, Topic
from stream.transport.base import Batch, Delivery, Handler
from stream.transport.cluster import Cluster

log = structlog.get_logger()

POLL_MS = 250
RETRY_SECONDS = 2
# Small, even fetches keep the partitions abreast, so the tracker has little to hold back.
INPUT_FETCH_BYTES = 256 * 2**10

Bury = Callable[[Sequence[DeadLetter]], Awaitable[None]]


class Consumer:
    """The loop that both kinds of consumer share: fetch, decode, handle, record progress."""

    def __init__(
        self, cluster: Cluster, topic: Topic, handler: Handler, bury: Bury, **options: Any
    ) -> None:
        self.topic, self.name = topic, cluster.name(topic)
        self.failing = False
        self.lag = 0
        self.client = AIOKafkaConsumer(
            **cluster.options,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            max_partition_fetch_bytes=INPUT_FETCH_BYTES if topic.is_input else 2**20,
            **options,
        )
        self._handler, self._bury = handler, bury
        self._busy = asyncio.Lock()
        self._handled: dict[TopicPartition, int] = {}  # Where each partition's next record is.
        self._resumed = True

    async def run(self) -> None:
        """Never skip a batch that failed: go back to the last durable offset and try again."""
        while True:
            try:
                if self.failing:
                    await self._rewind()
                fetched = await self.client.getmany(timeout_ms=POLL_MS)
                async with self._busy:
                    await self._deliver(fetched)
                self.failing = False
            except Exception:
                log.exception("batch failed; retrying", topic=self.name)
                metrics.FAILURES.labels(self.topic.name).inc()
                self.failing = True
                await asyncio.sleep(RETRY_SECONDS)

    async def finish(self, task: "asyncio.Task[None]") -> None:
        """Stop `task` between two batches."""
        async with self._busy:
            task.cancel()
            await self._hand_over()

    async def _deliver(self, fetched: dict[TopicPartition, list[Any]]) -> None:
        partitions = self.client.assignment()
        if not partitions:
            self.lag = 0
            return
        batches = [await self._batch(tp, records) for tp, records in fetched.items()]
        for tp in partitions - fetched.keys():
            if (end := await self._silent_progress(tp)) is not None:
                batches.append(Batch([], Span(tp.partition, end, end)))
        await self._handle(Delivery(batches, resumed=self._resumed))

    async def _handle(self, delivery: Delivery) -> None:
        await self._handler(delivery)
        self._resumed = False
        spans = [batch.span for batch in delivery.batches if batch.span]
        self._handled |= {TopicPartition(self.name, span.partition): span.end for span in spans}
        self._measure_lag()
        if delivery.durable:
            await self._record_progress()

    async def _batch(self, tp: TopicPartition, records: list[Any]) -> Batch:
        items, rejects = decode(self.topic, [record.value or b"" for record in records])
        offsets = [record.offset for record in records]
        arrivals = records[0].timestamp / 1000, records[-1].timestamp / 1000
        span = Span(tp.partition, offsets[0], offsets[-1] + 1, *arrivals)
        if rejects:
            letters = {
                offsets[r.where]: dead_letter(
                    self.topic,
                    f"partition {tp.partition}, offset {offsets[r.where]}",
                    r.reason,
                    records[r.where].value or b"",
                )
                for r in rejects
            }
            if self.topic is not DEAD_LETTERS:
                await self._bury(list(letters.values()))
            offsets = [offset for offset in offsets if offset not in letters]
        return Batch(items, span, offsets)

    async def _silent_progress(self, tp: TopicPartition) -> int | None:
        """A partition's position, if it moved with no record to show: at first, or past markers."""
        with contextlib.suppress(TimeoutError, IllegalStateError, AssertionError):
            if self.client.highwater(tp) not in (None, self._handled.get(tp)):
                position: int = await asyncio.wait_for(self.client.position(tp), 1)
                return position if position != self._handled.get(tp) else None
        return None

    def _measure_lag(self) -> None:
        assigned = self.client.assignment()
        self.lag = sum(
            max(0, (self.client.highwater(tp) or 0) - offset)
            for tp, offset in self._handled.items()
            if tp in assigned
        )
        metrics.LAG.labels(self.topic.name).set(self.lag)

    def _forget_positions(self) -> None:
        self._handled.clear()
        self._resumed = True
        self._measure_lag()

    async def _record_progress(self) -> None:
        raise NotImplementedError

    async def _hand_over(self) -> None:
        """Record any progress that was put off, for whoever reads on from here."""

    async def _rewind(self) -> None:
        raise NotImplementedError
