"""How to reach a Kafka cluster, and the topics that Tocsin needs on it."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from detectors.errors import InputError
from stream import topics
from stream.settings import Settings
from stream.topics import Topic

HOUR_MS = 3_600_000
DAY_MS = 24 * HOUR_MS
# Checkpoints, models and a batch's findings are far larger than a post.
MAX_OUTPUT_BYTES = 32 * 2**20


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.address = (settings.broker or "").replace("kafka://", "").rstrip("/")
        self.settings, self._retention = settings.kafka, settings.retention
        # Keyword arguments for any aiokafka client.
        self.options = {
            "bootstrap_servers": self.address,
            "client_id": "tocsin",
            **self._security(),
        }

    def name(self, topic: Topic) -> str:
        return f"{self.settings.prefix}.{topic.name}"

    def _security(self) -> dict[str, Any]:
        kafka = self.settings
        has_secrets = bool(kafka.username or kafka.ca_file or kafka.cert_file)
        tls = has_secrets if kafka.tls is None else kafka.tls
        protocol = "SSL" if tls else "PLAINTEXT"
        options = {"security_protocol": protocol, "ssl_context": self._tls() if tls else None}
        if not kafka.username:
            return options
        if not kafka.password:
            raise InputError("kafka.username is set, so kafka.password must be too.")
        return options | {
            "security_protocol": f"SASL_{protocol}",
            "sasl_mechanism": kafka.sasl_mechanism,
            "sasl_plain_username": kafka.username,
            "sasl_plain_password": kafka.password.get_secret_value(),
        }

    def _tls(self) -> ssl.SSLContext:
        try:
            context = ssl.create_default_context(cafile=self.settings.ca_file)
            if self.settings.cert_file:
                context.load_cert_chain(self.settings.cert_file, self.settings.key_file)
        except OSError as error:
            raise InputError(f"Cannot load Kafka's CA, certificate or key: {error}") from error
        return context

    @asynccontextmanager
    async def deadline(self, seconds: float) -> AsyncIterator[None]:
        """Give a silent or refusing broker one kind of error, with a message fit for users."""
        try:
            async with asyncio.timeout(seconds):
                yield
        except TimeoutError:
            raise ConnectionError(f"Kafka at {self.address} was silent for {seconds} s.") from None
        except errors.KafkaError as error:
            raise ConnectionError(f"Kafka at {self.address} refused: {error}") from error

    async def connect(self, client: Any) -> None:
        """Start an aiokafka client, or say why it cannot."""
        try:
            await client.start()
        except (errors.KafkaError, ValueError) as error:
            await (client.close() if isinstance(client, AIOKafkaAdminClient) else client.stop())
            raise InputError(
                f"Cannot connect to Kafka at {self.address} ({type(error).__name__}). "
                "Check that it runs, and the address, TLS and SASL settings."
            ) from error

    @asynccontextmanager
    async def admin(self) -> AsyncIterator[Any]:
        admin = AIOKafkaAdminClient(**self.options)
        await self.connect(admin)
        try:
            yield admin
        finally:
            await admin.close()

    async def create_topics(self) -> None:
        """Create those that are missing. Those that exist keep their settings."""
        async with self.admin() as admin:
            existing = await admin.list_topics()
            if missing := [topic for topic in topics.ALL if self.name(topic) not in existing]:
                brokers = len((await admin.describe_cluster())["brokers"])
                replicas = self.settings.replication or min(3, brokers)
                answer = await admin.create_topics([self._new(t, replicas) for t in missing])
                for name, code, message in answer.topic_errors:
                    if code not in (0, errors.TopicAlreadyExistsError.errno):
                        raise InputError(f"Kafka would not create the topic {name}: {message}")

    def _new(self, topic: Topic, replicas: int) -> NewTopic:
        config: dict[str, object] = {
            "min.insync.replicas": min(2, max(1, replicas - 1)),
            # Retention and ordering must go by the broker's clock: a replayed post is years old.
            "message.timestamp.type": "LogAppendTime",
            # Kafka deletes or compacts only closed segments, and a quiet topic closes none.
            "segment.ms": HOUR_MS,
        }
        if retention := self._retention(topic):
            config["retention.ms"] = int(retention.total_seconds() * 1000)
        else:
            config |= {"cleanup.policy": "compact", "max.compaction.lag.ms": DAY_MS}
            config["segment.bytes"] = 2 * MAX_OUTPUT_BYTES
        if not topic.is_input:
            config["max.message.bytes"] = MAX_OUTPUT_BYTES
        if topic is topics.ALERTS:
            config["compression.type"] = "uncompressed"  # So a subscriber needs no codec.
        partitions = self.settings.partitions if topic.is_input else 1
        as_text = {key: str(value) for key, value in config.items()}
        return NewTopic(self.name(topic), partitions, replicas, topic_configs=as_text)
