"""One run of an invented recording through a daemon."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from benchmarks import invented
from benchmarks.faults.audit import Outcome, outcome_of
from benchmarks.faults.rig import Rig, running_rig
from deploy.local_kafka import LocalKafka
from stream.topics import EVENTS, POSTS

CHUNKS_A_PART = 8


@dataclass
class Trial:
    folder: Path
    kafka: LocalKafka | None
    attacks: int
    kills: int

    def __post_init__(self) -> None:
        self.rng = random.Random(0)
        recording = invented.recording(self.attacks, chatter=1000 * self.attacks)
        self.posts = [msgspec.json.encode(post) for post in recording]
        self.events = [msgspec.json.encode(event) for event in invented.events(50 * self.attacks)]
        self.poison, self.in_order = 0, True
        self.env: dict[str, str] = {}

    async def run(
        self, disturb: Callable[[Rig], Awaitable[None]] | None = None, times: int = 1
    ) -> Outcome:
        """Send the recording in `times` parts, and disturb each at a random moment."""
        async with self.rig() as rig:
            for posts, events in zip(cut(self.posts, times), cut(self.events, times), strict=True):
                sending = asyncio.create_task(send_both(rig, posts, events))
                if disturb:
                    await asyncio.sleep(self.rng.uniform(0, 0.02 * CHUNKS_A_PART))
                    await disturb(rig)
                await sending
                await rig.committed(POSTS)  # So that the next blow finds the worker at work.
            return await outcome_of(rig)

    @asynccontextmanager
    async def rig(self) -> AsyncIterator[Rig]:
        broker = self.kafka.address if self.kafka else None
        async with running_rig(self.folder, broker, self.env) as rig:
            yield rig


def cut(values: Sequence[bytes], parts: int) -> list[Sequence[bytes]]:
    return [values[len(values) * n // parts : len(values) * (n + 1) // parts] for n in range(parts)]


async def send_both(rig: Rig, posts: Sequence[bytes], events: Sequence[bytes]) -> None:
    for some_posts, some_events in zip(
        cut(posts, CHUNKS_A_PART), cut(events, CHUNKS_A_PART), strict=True
    ):
        await rig.send(POSTS, some_posts)
        await rig.send(EVENTS, some_events)
        await asyncio.sleep(0.02)
