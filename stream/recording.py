"""Recorded files as one stream: events first, then all the posts in the order of their times."""

import asyncio
import heapq
import tempfile
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter
from typing import Any

import msgspec

from detectors.records import Post, derive_id
from stream.publisher import SLICE

Records = list[Any]  # All posts, or all events.

# However slow the replay, a lull in the recording is cut to this.
LONGEST_PAUSE_SECONDS = 10

_time = attrgetter("created_at")


def in_order(files: Iterable[Iterator[Records]]) -> Iterator[Records]:
    streams = []
    for batches in files:
        batches = filter(None, batches)
        if first := next(batches, None):
            if isinstance(first[0], Post):
                streams.append(_oldest_first(first, batches))
            else:
                yield from chain([first], batches)
    if len(streams) == 1:
        yield from streams[0]
        return
    merged = heapq.merge(*map(chain.from_iterable, streams), key=_time)
    while batch := list(islice(merged, SLICE)):
        yield batch


def _oldest_first(first: list[Post], rest: Iterator[list[Post]]) -> Iterator[list[Post]]:
    """Search results and timelines are saved newest first; turn those around."""
    steps = list(pairwise(map(_time, first)))
    newest_first = sum(a > b for a, b in steps) > 2 * sum(a < b for a, b in steps)
    batches = chain([first], rest)
    for batch in _reversed(batches) if newest_first else batches:
        yield sorted(batch, key=_time)


def _reversed(batches: Iterable[list[Post]]) -> Iterator[list[Post]]:
    with tempfile.TemporaryFile() as spool:  # The file may be larger than memory.
        extents = [(spool.tell(), spool.write(msgspec.msgpack.encode(b[::-1]))) for b in batches]
        for start, size in reversed(extents):
            spool.seek(start)
            yield msgspec.msgpack.decode(spool.read(size), type=list[Post])


def as_exercise(batches: Iterable[Records], name: str | None = None) -> Iterator[Records]:
    """Mark every record. The name follows the content, so sending it again raises nothing twice."""
    for batch in batches:
        name = name or derive_id(msgspec.json.encode(batch))[:8]
        for record in batch:
            record.exercise = name
        yield batch


async def paced(batches: Iterable[Records], speed: float | None) -> AsyncIterator[Records]:
    """Release posts at `speed` times their own pace, or as fast as they are taken."""
    previous, due = None, time.monotonic()
    for batch in batches:
        if not speed or not isinstance(batch[0], Post):
            yield batch
            await asyncio.sleep(0)  # Lets Ctrl-C in.
            continue
        for moment, posts in _by_tick(batch, speed):
            if previous is not None:
                due += min(max(0, moment - previous), LONGEST_PAUSE_SECONDS)
            previous = moment
            await asyncio.sleep(max(0, due - time.monotonic()))
            yield list(posts)


def _by_tick(posts: Sequence[Post], speed: float) -> Iterator[tuple[float, Iterator[Post]]]:
    """Group posts by the tenth of a second, of playing time, in which they fall."""
    return groupby(posts, lambda post: round(_time(post).timestamp() / speed, 1))
