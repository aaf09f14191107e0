"""Write records to Kafka, and wait until it has them."""

import asyncio
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from aiokafka import AIOKafkaProducer

from detectors.alerts import Alert
from stream.topics import ALERTS, Topic
from stream.transport.cluster import MAX_OUTPUT_BYTES, Cluster

BATCH_BYTES = 900_000  # Under a broker's default limit, even if nothing compresses.
DELIVERY_SECONDS = 60

_encode = msgspec.json.Encoder().encode


def cloud_event_headers(alert: Alert, source: str) -> list[tuple[str, bytes]]:
    """CloudEvents 1.0 in binary mode: the value stays the plain alert."""
    headers = {
        "content-type": "application/json",
        "ce_specversion": "1.0",
        "ce_id": alert.id,
        # Source and id together mark a repeat, and a replay must not pass for one.
        "ce_source": f"/{source}/exercise" if alert.exercise else f"/{source}",
        "ce_type": f"tocsin.alert.{alert.kind}",
        "ce_time": alert.time.isoformat(),
    }
    return [(name, value.encode()) for name, value in headers.items()]


class Producer:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.client = AIOKafkaProducer(
            **cluster.options,
            # Not idempotent: after one refused batch, aiokafka's sequence numbers have a gap, and
            # the broker refuses all that follow. Repeats are harmless, and `_send` keeps the order.
            acks="all",
            compression_type="zstd",  # aiokafka runs lz4 at level 9, which is five times slower.
            max_batch_size=BATCH_BYTES,
            max_request_size=MAX_OUTPUT_BYTES,
        )

    async def publish(self, topic: Topic, items: Sequence[Any]) -> list[int]:
        """Return the offset at which each partition's last batch begins."""
        if not items:
            return []
        async with self._cluster.deadline(DELIVERY_SECONDS):
            partitions = len(await self.client.partitions_for(self._cluster.name(topic)))
            shares = _by_partition(topic, items, partitions).items()
            sending = [asyncio.create_task(self._send(topic, *share)) for share in shares]
            # Even if one fails, the others must end before the caller tries again.
            await asyncio.gather(*sending, return_exceptions=True)
            return [task.result() for task in sending]

    async def _send(self, topic: Topic, partition: int, keyed: list[tuple[bytes, Any]]) -> int:
        """One batch at a time, so that none overtakes one that failed."""
        name = self._cluster.name(topic)
        for batch in self._batches(topic, keyed):
            # Sending only enqueues, and flush() hides errors: the receipt is the proof.
            receipt = await (await self.client.send_batch(batch, name, partition=partition))
        return int(receipt.offset)

    def _batches(self, topic: Topic, keyed: list[tuple[bytes, Any]]) -> Iterator[Any]:
        """Fill batches by hand, which is several times faster than a send() for each record."""
        prefix = self._cluster.settings.prefix
        batch = self.client.create_batch()
        for key, item in keyed:
            value = item if isinstance(item, bytes) else _encode(item)
            headers = cloud_event_headers(item, prefix) if topic is ALERTS else []
            while batch.append(timestamp=None, key=key, value=value, headers=headers) is None:
                yield batch
                batch = self.client.create_batch()
        yield batch


def _by_partition(
    topic: Topic, items: Sequence[Any], partitions: int
) -> dict[int, list[tuple[bytes, Any]]]:
    """Place each key by CRC-32, as librdkafka and kcat do."""
    placed = defaultdict(list)
    for item in items:
        key = topic.key(item).encode()
        placed[zlib.crc32(key) % partitions].append((key, item))
    return placed
