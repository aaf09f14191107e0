"""A set of topics of its own on a broker, written and read as any outside program would."""

import dataclasses
import uuid
import zlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from stream.decoding import decode
from stream.settings import load_settings
from stream.store import Store
from stream.topics import Topic
from stream.transport.cluster import Cluster
from stream.transport.kafka import KafkaTransport, read_topic


class Topics:
    def __init__(self, broker: str) -> None:
        self.broker, self.prefix = broker, f"run-{uuid.uuid4().hex[:8]}"
        self.settings = load_settings(broker=broker, kafka={"prefix": self.prefix})
        # What a `tocsin` process needs in order to use these topics.
        self.env = {"TOCSIN_BROKER": broker, "TOCSIN_KAFKA__PREFIX": self.prefix}
        self.transport = KafkaTransport(self.settings, Store(":memory:"))
        self.admin = Cluster(self.settings).admin

    def name(self, topic: Topic) -> str:
        return f"{self.prefix}.{topic.name}"

    async def send(self, topic: Topic, values: Sequence[bytes]) -> None:
        """One value a record, spread over the partitions."""
        raw = dataclasses.replace(topic, key=lambda value: str(zlib.crc32(value)))
        for start in range(0, len(values), 5000):
            await self.transport.publish(raw, values[start : start + 5000])

    async def read(self, topic: Topic) -> list[Any]:
        batches = read_topic(self.settings, topic, follow=False)
        return [item async for values in batches for item in decode(topic, values)[0]]


@asynccontextmanager
async def new_topics(broker: str) -> AsyncIterator[Topics]:
    topics = Topics(broker)
    async with topics.transport:
        yield topics
