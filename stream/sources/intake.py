"""Batch a source's posts, and save its cursor only once they are safe."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence

import structlog
from prometheus_client import Counter

from detectors.records import Post
from stream.readers.post_fields import check_post
from stream.readers.rejects import RECORD_ERRORS, explain
from stream.sources.recent import Recent
from stream.sources.state import SavedState
from stream.sources.watch import Watch

log = structlog.get_logger()

POSTS = Counter("tocsin_source_posts_total", "Posts taken from a live source.", ["source"])
UNREADABLE = Counter(
    "tocsin_source_unreadable_total", "Messages of a source that were skipped.", ["source"]
)

LINGER_SECONDS = 0.1
MOST_WAITING = 5_000  # Past this, the source stops reading until the pipeline catches up.
SAVE_SECONDS = 1.0  # Each save waits for the disk.
RETRY_SECONDS = 1.0
LAST_DELIVERY_SECONDS = 3.0

Deliver = Callable[[Sequence[Post]], Awaitable[None]]


class Intake:
    def __init__(self, saved: SavedState, watch: Watch, deliver: Deliver) -> None:
        self._saved, self._watch, self._deliver = saved, watch, deliver
        # Where to resume. It is ahead of the saved one by the posts that wait here.
        self.cursor = self._delivered = saved.value
        self._waiting: list[Post] = []
        self._seen = Recent()
        self._work, self._room = asyncio.Event(), asyncio.Event()
        self._posts = POSTS.labels(watch.health.name)
        self._unreadable = UNREADABLE.labels(watch.health.name)

    async def put(self, posts: Iterable[Post] = (), cursor: str | None = None) -> None:
        """Take posts, and the cursor that follows them. With neither, it is a sign of life."""
        while len(self._waiting) >= MOST_WAITING:
            self._room.clear()
            await self._room.wait()
        before = len(self._waiting)
        for post in posts:
            with self.skipping_bad():
                check_post(post, need_time=True)
                if self._seen.is_new(hash((post.id, post.text, post.deleted))):
                    self._waiting.append(post)
        self.cursor = cursor or self.cursor
        self._watch.heard(posts=len(self._waiting) > before)
        self._work.set()

    @contextlib.contextmanager
    def skipping_bad(self) -> Iterator[None]:
        """One unreadable message must not end a connection that would only send it again."""
        try:
            yield
        except RECORD_ERRORS as error:
            self._unreadable.inc()
            log.warning("skipped a message", source=self._watch.health.name, why=explain(error))

    async def run(self) -> None:
        """Deliver until cancelled, and then once more."""
        saved_at = 0.0
        try:
            while True:
                await self._work.wait()
                await asyncio.sleep(LINGER_SECONDS)
                self._work.clear()
                try:
                    await self._flush()
                    if time.monotonic() - saved_at >= SAVE_SECONDS:
                        self._saved.save(self._delivered)
                        saved_at = time.monotonic()
                    elif self._delivered != self._saved.value:
                        self._work.set()
                except Exception as error:
                    self._watch.failed(f"its posts cannot be stored ({type(error).__name__})")
                    self._work.set()
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            with contextlib.suppress(Exception):  # What is lost here comes again from the cursor.
                await asyncio.wait_for(self._flush(), LAST_DELIVERY_SECONDS)
            with contextlib.suppress(Exception):
                self._saved.save(self._delivered)

    async def _flush(self) -> None:
        batch, cursor = self._waiting[:], self.cursor
        if batch:
            await self._deliver(batch)
            del self._waiting[: len(batch)]
            self._room.set()
            self._posts.inc(len(batch))
            self._watch.health.posts += len(batch)
        self._delivered = cursor
