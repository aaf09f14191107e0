"""The contract that both transports keep."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from stream.messages import Span
from stream.topics import Topic

SALT_BYTES = 16


@dataclass
class Batch:
    """Decoded records, in order. From Kafka, they are of one partition and have offsets."""

    items: Sequence[Any]
    span: Span | None = None
    offsets: Sequence[int] = ()


@dataclass
class Delivery:
    """What a handler gets at a time. It may be empty, so that timers can run."""

    batches: list[Batch] = field(default_factory=list)
    # The topic is being read afresh from its last commit, so state in memory is not to be trusted.
    resumed: bool = False
    # No more follow: the process is stopping, or the topic may pass to another.
    last: bool = False
    # A handler clears this while its work is only in memory, which holds the commit back.
    durable: bool = True

    @property
    def items(self) -> list[Any]:
        return [item for batch in self.batches for item in batch.items]


Handler = Callable[[Delivery], Awaitable[None]]


class Transport(Protocol):
    """Delivers at least once: a record is done only when its handler has returned."""

    redelivers: bool  # Whether records that are not yet durable come again after a crash.

    async def publish(self, topic: Topic, items: Sequence[Any]) -> None:
        """Return once the items are durable; raise if they may not be."""

    async def share(self, topic: Topic, handler: Handler) -> None:
        """Start handling this process's share of the topic."""

    async def follow(self, topic: Topic, handler: Handler) -> None:
        """Start handling all of the topic."""

    async def caught_up(self, topic: Topic) -> None:
        """Return when all that a followed topic held at the start has been handled."""

    async def stop_handling(self) -> None:
        """Let the batches under way finish, and deliver no more."""

    async def partition_ends(self, topic: Topic) -> dict[int, int]:
        """The offset after each partition's last record."""

    async def save_checkpoint(self, state: bytes) -> None:
        """Raise, and leave the last checkpoint standing, if the detections are another's now."""

    async def load_checkpoint(self) -> bytes | None: ...

    async def salt(self) -> bytes:
        """A random secret that all workers share, made on first use."""

    def lag(self) -> dict[str, int]:
        """Records that wait for this process, by topic."""

    def healthy(self) -> bool:
        """Whether records are flowing, or could."""
