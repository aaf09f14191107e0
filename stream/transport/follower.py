"""The consumer that copies a whole topic into one process."""

from aiokafka import TopicPartition

from stream.store import Store
from stream.topics import Topic
from stream.transport.base import Handler
from stream.transport.cluster import Cluster
from stream.transport.consumer import Bury, Consumer


class Follower(Consumer):
    """Reads the whole of a one-partition topic. Progress is a cursor in this process's store."""

    def __init__(
        self, cluster: Cluster, topic: Topic, handler: Handler, bury: Bury, store: Store
    ) -> None:
        super().__init__(cluster, topic, handler, bury)
        self._store, self._key = store, f"cursor:{self.name}"
        self._partition = TopicPartition(self.name, 0)
        self.client.assign([self._partition])
        self.cursor = int(store.load(self._key) or 0)

    async def run(self) -> None:
        await self._rewind()
        await super().run()

    async def _record_progress(self) -> None:
        position = self._handled.get(self._partition, self.cursor)
        if position != self.cursor:
            self._store.save(self._key, b"%d" % position)
            self.cursor = position

    async def _rewind(self) -> None:
        self._forget_positions()
        self.client.seek(self._partition, self.cursor)
