"""Play recordings: through a pipeline of their own, or to a running daemon or its broker."""

import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from detectors.records import Post
from stream.connection import connect, for_items, mirror, own_store
from stream.decoding import dead_letter
from stream.messages import DeadLetter
from stream.readers.recognise import read_any
from stream.readers.rejects import Rejected
from stream.recording import Records, as_exercise, in_order, paced
from stream.services import Services
from stream.settings import Settings
from stream.store import Store
from stream.topics import ALERTS, DEAD_LETTERS, EVENTS, GRADED_EVENTS, MODELS, POSTS, Topic
from tocsin.inputs import BadRows
from tocsin.output import tell


class Destination(Protocol):
    async def submit(self, topic: Topic, items: Sequence[Any]) -> None: ...
    async def dead_letters(self, letters: Sequence[DeadLetter]) -> None: ...


@dataclass
class Replay:
    files: list[Path]
    encoding: str | None
    speed: float | None
    live: bool
    unread: list[tuple[str, Rejected]] = field(default_factory=list)

    async def to(self, destination: Destination) -> None:
        counts = Counter[str]()
        batches, topic = in_order(map(self._read, self.files)), POSTS
        async for batch in paced(batches if self.live else as_exercise(batches), self.speed):
            topic = POSTS if isinstance(batch[0], Post) else EVENTS
            await destination.submit(topic, batch)
            await self._bury(destination, topic)
            counts[topic.name] += len(batch)
        await self._bury(destination, topic)
        tell("Replayed " + (", ".join(f"{n:,} {what}" for what, n in counts.items()) or "nothing"))

    def _read(self, path: Path) -> Iterator[Records]:
        with BadRows(path) as report:

            def note(row: Rejected) -> None:
                report(row)
                self.unread.append((f"{path.name}, line {row.where}", row))

            yield from read_any(path, note, encoding=self.encoding)

    async def _bury(self, destination: Destination, topic: Topic) -> None:
        letters = [dead_letter(topic, origin, r.reason, r.original) for origin, r in self.unread]
        self.unread.clear()
        await destination.dead_letters(letters)


@asynccontextmanager
async def local_pipeline(settings: Settings) -> AsyncIterator[Destination]:
    """The daemon's stages on a throw-away store, with alerts on standard output."""
    from stream.pipeline import stages
    from tocsin.alert_view import show_alerts

    with tempfile.TemporaryDirectory(prefix="tocsin-") as folder:
        settings = settings.model_copy(update={"broker": None, "data_dir": Path(folder)})
        with own_store(settings) as store:
            async with (
                connect(settings, store) as publish,
                stages(settings, store, publish, keep_state=False) as handlers,
            ):
                await mirror(publish.transport, store, ALERTS, MODELS, GRADED_EVENTS)
                await publish.transport.follow(ALERTS, for_items(show_alerts))
                await publish.transport.follow(DEAD_LETTERS, for_items(_tell_of_failures))
                # One caller at a time needs no agents, and starts sooner without them.
                for topic, handler in handlers.items():
                    await publish.transport.share(topic, handler)
                yield publish
                if store.count_events():
                    from batch.worker import run_once

                    await run_once(Services(settings, store, publish))


def _tell_of_failures(letters: Sequence[DeadLetter]) -> None:
    for letter in letters:
        if letter.origin == "agent":  # The others were reported as the file was read.
            tell(f"A post could not be judged: {letter.reason}")


@asynccontextmanager
async def broker_or_daemon(settings: Settings, url: str | None) -> AsyncIterator[Any]:
    """The daemon at `url`, or else the broker of the settings."""
    if url:
        from stream.client import DaemonClient

        async with DaemonClient(url, settings) as client:
            yield client
    else:
        with closing(Store(":memory:")) as store:
            async with connect(settings, store) as publish:
                yield publish
