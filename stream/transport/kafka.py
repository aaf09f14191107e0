"""The transport over Kafka.

It reads with aiokafka and hands the agents whole batches. Faust's own consumer costs some
fifty times as much a record, and commits offsets even when an agent or a delivery has failed.
"""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator, Sequence
from typing import Any, Self

import structlog
from aiokafka import AIOKafkaConsumer, TopicPartition

from stream import metrics
from stream.messages import DeadLetter
from stream.settings import Settings
from stream.store import Store
from stream.topics import ALL, CHECKPOINTS, DEAD_LETTERS, DETECTIONS, SALT, Topic
from stream.transport.base import SALT_BYTES, Handler
from stream.transport.cluster import Cluster
from stream.transport.consumer import POLL_MS, Consumer
from stream.transport.follower import Follower
from stream.transport.group import GroupConsumer
from stream.transport.producer import Producer

log = structlog.get_logger()

ANSWER_SECONDS = 10  # How long a question to the broker, or a goodbye, may take.
PROBE_SECONDS = 5


class KafkaTransport:
    redelivers = True

    def __init__(self, settings: Settings, store: Store) -> None:
        self._cluster, self._store = Cluster(settings), store
        self._producer = Producer(self._cluster)
        # A broker answers one connection in order, so questions must not queue behind a fetch.
        self._asker = AIOKafkaConsumer(**self._cluster.options, isolation_level="read_committed")
        self._consumers: dict[Consumer, asyncio.Task[None]] = {}
        self._shares: dict[Topic, GroupConsumer] = {}
        self._backlogs: dict[Topic, tuple[Follower, int]] = {}
        self._reachable = True

    async def __aenter__(self) -> Self:
        try:
            await self._cluster.create_topics()
            await self._cluster.connect(self._producer.client)
            await self._cluster.connect(self._asker)
            # aiokafka sleeps 0.1 s at the first question about each topic, so they sleep together.
            await asyncio.gather(*map(self.partition_ends, ALL))
        except BaseException:
            await self._disconnect()
            raise
        self._probing = asyncio.create_task(self._probe())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._probing.cancel()
        await self.stop_handling()
        await self._disconnect()

    async def stop_handling(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                for consumer, task in reversed(self._consumers.items()):
                    if not task.cancelling():
                        await consumer.finish(task)
        for task in self._consumers.values():
            task.cancel()

    async def _disconnect(self) -> None:
        clients = [*(c.client for c in self._consumers), self._asker, self._producer.client]
        stops = [asyncio.create_task(client.stop()) for client in clients]
        await asyncio.wait(stops, timeout=ANSWER_SECONDS)

    async def _probe(self) -> None:
        """An idle consumer does not notice that the broker has gone, so ask."""
        while True:
            await asyncio.sleep(PROBE_SECONDS)
            try:
                await self.partition_ends(DEAD_LETTERS)
                self._reachable = True
            except Exception as error:
                log.error("Kafka is out of reach; waiting for it", error=str(error))
                self._reachable = False

    def healthy(self) -> bool:
        return self._reachable and not any(consumer.failing for consumer in self._consumers)

    def lag(self) -> dict[str, int]:
        return {consumer.topic.name: consumer.lag for consumer in self._consumers}

    async def publish(self, topic: Topic, items: Sequence[Any]) -> None:
        await self._producer.publish(topic, items)

    async def _bury(self, letters: Sequence[DeadLetter]) -> None:
        await self.publish(DEAD_LETTERS, letters)
        metrics.DEAD_LETTERS.labels(letters[0].topic).inc(len(letters))

    async def share(self, topic: Topic, handler: Handler) -> None:
        self._shares[topic] = GroupConsumer(self._cluster, topic, handler, self._bury)
        await self._start(self._shares[topic])

    async def follow(self, topic: Topic, handler: Handler) -> None:
        follower = Follower(self._cluster, topic, handler, self._bury, self._store)
        self._backlogs[topic] = follower, (await self.partition_ends(topic))[0]
        await self._start(follower)

    async def caught_up(self, topic: Topic) -> None:
        follower, end = self._backlogs[topic]
        while follower.cursor < end:
            await asyncio.sleep(0.01)

    async def _start(self, consumer: Consumer) -> None:
        await self._cluster.connect(consumer.client)
        self._consumers[consumer] = asyncio.create_task(consumer.run())

    async def partition_ends(self, topic: Topic) -> dict[int, int]:
        name = self._cluster.name(topic)
        async with self._cluster.deadline(ANSWER_SECONDS):
            partitions = await self._producer.client.partitions_for(name)
            ends = await self._asker.end_offsets([TopicPartition(name, p) for p in partitions])
        return {tp.partition: end for tp, end in ends.items()}

    async def save_checkpoint(self, state: bytes) -> None:
        """A checkpoint counts once the tracker's group has committed its offset as a note.

        A worker that froze and was replaced can still write one, but can no longer commit.
        """
        (offset,) = await self._producer.publish(CHECKPOINTS, [state])
        await self._shares[DETECTIONS].commit_note(str(offset))

    async def load_checkpoint(self) -> bytes | None:
        end = (await self.partition_ends(CHECKPOINTS))[0]
        if not end:
            return None
        # Kafka drops the commits of a group that has been away for a week.
        noted = int(await self._shares[DETECTIONS].load_note() or end)
        return await self._value_at(CHECKPOINTS, min(noted, end - 1))

    async def salt(self) -> bytes:
        if not (await self.partition_ends(SALT))[0]:
            await self.publish(SALT, [secrets.token_bytes(SALT_BYTES)])
        return await self._value_at(SALT, 0)  # Where two workers raced, the first one's counts.

    async def _value_at(self, topic: Topic, offset: int) -> bytes:
        partition = TopicPartition(self._cluster.name(topic), 0)
        async with _reader(self._cluster) as reader, self._cluster.deadline(ANSWER_SECONDS):
            reader.assign([partition])
            reader.seek(partition, offset)
            return bytes((await reader.getone()).value)


@contextlib.asynccontextmanager
async def _reader(cluster: Cluster) -> AsyncIterator[Any]:
    reader = AIOKafkaConsumer(
        **cluster.options, auto_offset_reset="earliest", isolation_level="read_committed"
    )
    await cluster.connect(reader)
    try:
        yield reader
    finally:
        # aiokafka's stop() leaks the cancellation of a task that had not begun to run.
        await asyncio.wait([asyncio.create_task(reader.stop())])


async def read_topic(
    settings: Settings, topic: Topic, *, follow: bool, from_start: bool = True
) -> AsyncIterator[list[bytes]]:
    """Yield a topic's values, up to its present end or, with `follow`, for ever."""
    cluster = Cluster(settings)
    name = cluster.name(topic)
    async with _reader(cluster) as reader:
        while name not in await reader.topics():
            if not follow:
                return
            await asyncio.sleep(1)  # A subscriber may start before the daemon has made its topics.
            from_start = True
        reader.subscribe([name])
        while not reader.assignment():
            await asyncio.sleep(0.01)
        ends = await reader.end_offsets(list(reader.assignment()))
        if not from_start:
            for partition, end in ends.items():
                reader.seek(partition, end)
        while follow or any([await reader.position(tp) < end for tp, end in ends.items()]):
            for records in (await reader.getmany(timeout_ms=POLL_MS)).values():
                yield [record.value for record in records if record.value is not None]
