"""The consumer that shares a topic with other workers."""

import time

import structlog
from aiokafka import ConsumerRebalanceListener, TopicPartition

from stream.topics import Topic
from stream.transport.base import Delivery, Handler
from stream.transport.cluster import Cluster
from stream.transport.consumer import Bury, Consumer

log = structlog.get_logger()

COMMIT_SECONDS = 1
COMMIT_DEADLINE_SECONDS = 10


class GroupConsumer(Consumer, ConsumerRebalanceListener):  # type: ignore[misc]
    """Takes a share of the partitions. Progress is the group's committed offsets."""

    def __init__(self, cluster: Cluster, topic: Topic, handler: Handler, bury: Bury) -> None:
        self._cluster, self._group = cluster, f"{cluster.name(topic)}.agents"
        session_ms = int(cluster.settings.session_timeout_seconds * 1000)
        super().__init__(
            cluster,
            topic,
            handler,
            bury,
            group_id=self._group,
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=session_ms // 10,
        )
        self.client.subscribe([self.name], listener=self)
        self._durable: dict[TopicPartition, int] = {}
        self._committed: dict[TopicPartition, int] = {}
        self._next_commit = 0.0
        self.note = ""  # Goes with every commit.

    async def _record_progress(self) -> None:
        self._durable = dict(self._handled)
        if time.monotonic() >= self._next_commit:
            await self._flush()

    async def _flush(self) -> None:
        if self._durable == self._committed:
            return
        self._next_commit = time.monotonic() + COMMIT_SECONDS
        try:
            await self._commit(self._durable)
            self._committed = self._durable
        except ConnectionError as error:
            # Harmless: whoever gets these records again makes the same outputs.
            log.warning("commit failed", topic=self.name, error=str(error))

    async def _commit(self, offsets: dict[TopicPartition, int]) -> None:
        async with self._cluster.deadline(COMMIT_DEADLINE_SECONDS):
            await self.client.commit({tp: (offset, self.note) for tp, offset in offsets.items()})

    async def commit_note(self, note: str) -> None:
        """The broker refuses this from a process that has lost its place in the group."""
        tp = TopicPartition(self.name, 0)
        self.note = note
        await self._commit({tp: self._durable.get(tp) or await self.client.committed(tp) or 0})

    async def load_note(self) -> str:
        """Only the admin client shows what was committed beside an offset."""
        tp = TopicPartition(self.name, 0)
        async with self._cluster.admin() as admin, self._cluster.deadline(COMMIT_DEADLINE_SECONDS):
            committed = await admin.list_consumer_group_offsets(self._group, partitions=[tp])
        self.note = committed[tp].metadata or ""
        return self.note

    async def _hand_over(self) -> None:
        if self._resumed or self.failing:
            return
        try:
            await self._handle(Delivery(last=True))
            await self._flush()
        except Exception as error:
            log.warning("the next worker will redo some work", topic=self.name, error=str(error))

    def _forget_positions(self) -> None:
        super()._forget_positions()
        self._durable, self._committed = {}, {}

    async def _rewind(self) -> None:
        self._forget_positions()
        for tp in self.client.assignment():
            # seek_to_committed() would stay put where nothing has been committed yet.
            self.client.seek(tp, await self.client.committed(tp) or 0)

    async def on_partitions_revoked(self, revoked: object) -> None:
        async with self._busy:
            await self._hand_over()
            self._forget_positions()

    async def on_partitions_assigned(self, assigned: object) -> None:
        self._forget_positions()
