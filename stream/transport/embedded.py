"""The transport with no broker: publishing a record runs its handlers.

Nothing is queued, so nothing can be lost. A caller waits until all that follows from its
records is in the store; if the process dies first, the caller has had no answer, and sends again.
"""

import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any

from stream import metrics
from stream.store import Store
from stream.topics import Topic
from stream.transport.base import SALT_BYTES, Batch, Delivery, Handler


class EmbeddedTransport:
    redelivers = False

    def __init__(self, store: Store) -> None:
        self._waiting = Counter[str]()
        self._store = store
        self._handlers: dict[Topic, list[Handler]] = {}
        self._failing = False

    async def publish(self, topic: Topic, items: Sequence[Any]) -> None:
        if not items:
            return
        self._count_waiting(topic, len(items))
        try:
            for handler in self._handlers.get(topic, ()):
                await handler(Delivery([Batch(items)]))
            self._failing = False
        except Exception:
            self._failing = True
            metrics.FAILURES.labels(topic.name).inc()
            raise
        finally:
            self._count_waiting(topic, -len(items))

    def _count_waiting(self, topic: Topic, change: int) -> None:
        self._waiting[topic.name] += change
        metrics.LAG.labels(topic.name).set(self._waiting[topic.name])

    async def share(self, topic: Topic, handler: Handler) -> None:
        await handler(Delivery(resumed=True))
        self._handlers.setdefault(topic, []).append(handler)
        self._count_waiting(topic, 0)

    follow = share  # One process's share is everything.

    async def caught_up(self, topic: Topic) -> None:
        """It always is, as nothing is queued."""

    async def stop_handling(self) -> None:
        """Batches end with the calls that brought them."""

    async def partition_ends(self, topic: Topic) -> dict[int, int]:
        return {}

    async def save_checkpoint(self, state: bytes) -> None:
        self._store.save("checkpoint", state)

    async def load_checkpoint(self) -> bytes | None:
        return self._store.load("checkpoint")

    async def salt(self) -> bytes:
        if not (salt := self._store.load("salt")):
            self._store.save("salt", salt := secrets.token_bytes(SALT_BYTES))
        return salt

    def lag(self) -> dict[str, int]:
        return dict(self._waiting)

    def healthy(self) -> bool:
        return not self._failing
