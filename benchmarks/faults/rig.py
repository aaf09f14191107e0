"""A daemon on either transport, with a sender that does what the docs ask: retry until answered."""

import asyncio
import http.client
import urllib.error
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path

from benchmarks.service import Service
from benchmarks.topics import Topics, new_topics
from stream.store import Store
from stream.topics import (
    ALERTS,
    DEAD_LETTERS,
    DETECTIONS,
    EVENTS,
    GRADED_EVENTS,
    POSTS,
    Topic,
)

PATIENCE_SECONDS = 300
SESSION_SECONDS = 3


async def until(check: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not check():
            await asyncio.sleep(0.05)


class Rig:
    def __init__(self, folder: Path, topics: Topics | None, env: dict[str, str]) -> None:
        self.folder, self.topics = folder, topics
        # A short session only hastens the takeover after each kill.
        self.env = env | (topics.env if topics else {})
        self.env["TOCSIN_KAFKA__SESSION_TIMEOUT_SECONDS"] = str(SESSION_SECONDS)
        self.daemon = Service(folder / "daemon", "run", env=self.env)
        self.sent: dict[Topic, int] = {POSTS: 0, EVENTS: 0}  # Records that were acknowledged.

    async def send(self, topic: Topic, values: Sequence[bytes]) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while values and not await self._try_to_send(topic, values):
                await asyncio.sleep(0.1)
        self.sent[topic] += len(values)

    async def _try_to_send(self, topic: Topic, values: Sequence[bytes]) -> bool:
        try:
            if self.topics:
                await self.topics.send(topic, values)
            else:
                body = b"\n".join(values)
                await asyncio.to_thread(self.daemon.request, f"/api/{topic.name}", body)
        except urllib.error.HTTPError as answer:
            return answer.code == 400  # All of them went to the dead letters.
        except (OSError, http.client.HTTPException):
            return False
        return True

    def store(self) -> "closing[Store]":
        return closing(Store(self.daemon.store_path))

    async def committed(self, *topics: Topic) -> None:
        """Wait until the agents have committed all of these topics."""
        if not self.topics:
            return  # An answer over HTTP already means that.
        async with self.topics.admin() as admin, asyncio.timeout(PATIENCE_SECONDS):
            for topic in topics:
                ends = await self.topics.transport.partition_ends(topic)
                group = f"{self.topics.name(topic)}.agents"
                while True:
                    offsets = await admin.list_consumer_group_offsets(group)
                    done = {tp.partition: at.offset for tp, at in offsets.items()}
                    if all(done.get(partition, 0) >= end for partition, end in ends.items()):
                        break
                    await asyncio.sleep(0.1)

    async def drained(self) -> None:
        """Wait until all that follows from the input is in the daemon's store."""
        await self.committed(POSTS, EVENTS, DETECTIONS)
        for topic in (ALERTS, GRADED_EVENTS, DEAD_LETTERS) if self.topics else ():
            await self._mirrored(topic)

    async def _mirrored(self, topic: Topic) -> None:
        assert self.topics
        end = (await self.topics.transport.partition_ends(topic))[0]
        key = f"cursor:{self.topics.name(topic)}"
        with self.store() as store:
            await until(lambda: int(store.load(key) or 0) >= end)


@asynccontextmanager
async def running_rig(
    folder: Path, broker: str | None, env: dict[str, str] | None = None
) -> AsyncIterator[Rig]:
    async with AsyncExitStack() as stack:
        topics = await stack.enter_async_context(new_topics(broker)) if broker else None
        rig = Rig(folder, topics, env or {})
        stack.enter_context(rig.daemon)
        yield rig
