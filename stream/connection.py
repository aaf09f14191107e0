"""Open the store and the transport, and copy topics from the one into the other."""

import fcntl
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import Any

from detectors.errors import InputError
from stream.publisher import TopicPublisher
from stream.settings import Settings
from stream.store import Store
from stream.topics import ALERTS, DEAD_LETTERS, GRADED_EVENTS, MODELS, Topic
from stream.transport.base import Delivery, Handler, Transport
from stream.transport.embedded import EmbeddedTransport


@contextmanager
def own_store(settings: Settings) -> Iterator[Store]:
    """Open the data directory's store, which one process at a time may write."""
    folder = settings.data_dir
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with Path(folder, "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"Another Tocsin is using {folder}. Give this one its own --data-dir or, "
                "to add a worker on Kafka, --role worker."
            ) from None
        with closing(Store(settings.store_path)) as store:
            yield store


@asynccontextmanager
async def connect(settings: Settings, store: Store) -> AsyncIterator[TopicPublisher]:
    """Kafka if the settings name a broker; otherwise this process alone."""
    if not settings.broker:
        embedded = EmbeddedTransport(store)
        yield TopicPublisher(embedded, await embedded.salt())
        return
    from stream.transport.kafka import KafkaTransport

    async with KafkaTransport(settings, store) as kafka:
        yield TopicPublisher(kafka, await kafka.salt())


async def mirror(transport: Transport, store: Store, *topics: Topic, wait: bool = True) -> None:
    """Keep these topics in the store from now on. With `wait`, return only when caught up."""
    writers: dict[Topic, Callable[[Sequence[Any]], None]] = {
        ALERTS: store.add_alerts,
        MODELS: store.put_results,
        GRADED_EVENTS: store.put_events,
        DEAD_LETTERS: store.add_dead_letters,
    }
    for topic in topics:
        await transport.follow(topic, for_items(writers[topic]))
    for topic in topics if wait else ():
        await transport.caught_up(topic)


def for_items(use: Callable[[Sequence[Any]], None]) -> Handler:
    async def handle(delivery: Delivery) -> None:
        if items := delivery.items:
            use(items)

    return handle
