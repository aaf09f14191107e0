"""Live sources and topics as streams of lines, for a file that `tocsin replay` reads."""

import asyncio
import secrets
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import closing
from typing import Any

import msgspec

from detectors.alerts import Alert
from detectors.errors import InputError
from detectors.records import Post
from stream.authors import hide_authors
from stream.decoding import decode
from stream.lifetime import Tasks
from stream.settings import Settings
from stream.sources.runner import Follower
from stream.sources.specs import build_sources
from stream.store import Store
from stream.topics import DETECTIONS, GRADED_EVENTS, POSTS, Topic
from stream.transport.base import SALT_BYTES

Write = Callable[[list[bytes]], None]
Tell = Callable[[str], None]

_SORTED_BATCH = 5_000


class Recorder:
    def __init__(self, settings: Settings, write: Write, tell: Tell) -> None:
        self._settings, self._write, self._tell = settings, write, tell
        # It is never kept, so nobody can match a recording's authors with those of another.
        self._salt = secrets.token_bytes(SALT_BYTES)

    async def sources(self) -> None:
        """Record from now until cancelled. A daemon's cursors are left alone."""
        failures: asyncio.Queue[Exception] = asyncio.Queue()

        async def deliver(posts: Sequence[Post]) -> None:
            try:
                self._write(self._lines(posts))
            except OSError as error:  # A full disk or a closed pipe: retrying would not help.
                failures.put_nowait(error)

        async def announce(alerts: Sequence[Alert]) -> None:
            for alert in alerts:
                self._tell(f"{alert.headline}. {alert.reason}")

        async def report_stop(follower: Follower) -> None:
            await follower.stopped.wait()
            health = follower.health
            failures.put_nowait(InputError(f"{health.name} stopped: {health.problem}."))

        with closing(Store(":memory:")) as cursors, closing(self._ledger()) as ledger:
            sources = build_sources(self._settings, ledger)
            async with Tasks() as tasks:
                for source in sources:
                    follower = Follower(source, cursors, deliver, announce)
                    await tasks.start(follower.run())
                    await tasks.start(report_stop(follower))
                raise await failures.get()

    def _ledger(self) -> Store:
        """Paid reads count against the daemon's cap, whichever command makes them."""
        if "x" not in (spec.strip(" :").lower() for spec in self._settings.sources.enabled):
            return Store(":memory:")
        self._settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Store(self._settings.store_path)

    async def topic(self, topic: Topic, follow: bool) -> None:
        """Record what the topic holds or, with `follow`, what it gets from now on."""
        batches = self._records(topic, follow)
        if topic is POSTS and not follow:
            await self._write_by_time(batches)
        else:
            async for records in batches:
                self._write(self._lines(records))

    async def _records(self, topic: Topic, follow: bool) -> AsyncIterator[list[Any]]:
        from stream.transport.kafka import read_topic

        async for values in read_topic(self._settings, topic, follow=follow, from_start=not follow):
            records, rejects = decode(topic, values)
            if rejects:
                self._tell(f"Skipped {len(rejects):,} unreadable; the first: {rejects[0].reason}")
            if topic is DETECTIONS:
                records = [found.post for findings in records for found in findings.detections]
            elif topic is GRADED_EVENTS:
                records = [graded.event for graded in records]
            yield records

    async def _write_by_time(self, batches: AsyncIterator[list[Post]]) -> None:
        """Partitions are read one stretch at a time, but a replay needs one order."""
        with closing(sqlite3.connect("")) as spool:  # A temporary file: a topic may outgrow memory.
            spool.execute("CREATE TABLE posts (time REAL, line BLOB)")
            async for posts in batches:
                times = (post.created_at and post.created_at.timestamp() for post in posts)
                rows = zip(times, self._lines(posts), strict=True)
                spool.executemany("INSERT INTO posts VALUES (?, ?)", rows)
            ordered = spool.execute("SELECT line FROM posts ORDER BY time, rowid")
            while batch := ordered.fetchmany(_SORTED_BATCH):
                self._write([line for (line,) in batch])
                await asyncio.sleep(0)  # Lets Ctrl-C in.

    def _lines(self, records: Sequence[Any]) -> list[bytes]:
        hide_authors((record for record in records if isinstance(record, Post)), self._salt)
        return [msgspec.json.encode(record) + b"\n" for record in records]
