"""Keep each source connected, its posts flowing and its health known."""

import asyncio
import time
from contextlib import closing

from stream.services import Services, SourceHealth
from stream.settings import Settings
from stream.sources.backoff import Backoff
from stream.sources.intake import Deliver, Intake
from stream.sources.source import (
    PausedError,
    Source,
    SourceError,
    StoppedError,
    describe,
    status_of,
)
from stream.sources.specs import build_sources
from stream.sources.state import SavedState
from stream.sources.watch import Announce, Watch
from stream.store import Store

STEADY_SECONDS = 60  # A connection that lasts this long starts the back-off afresh.
MISSED_POLLS = 3


def check_sources(settings: Settings) -> None:
    """Raise InputError for a source that cannot work. Nothing is contacted."""
    with closing(Store(":memory:")) as store:
        build_sources(settings, store)


async def run_sources(services: Services) -> None:
    """Run until cancelled. A source that stops for good stays on show as silent."""
    publish = services.publish
    async with asyncio.TaskGroup() as tasks:
        for source in build_sources(services.settings, services.store):
            follower = Follower(source, services.store, publish.posts, publish.alerts)
            services.sources[source.name] = follower.health
            tasks.create_task(follower.run())
        await asyncio.Event().wait()


class Follower:
    def __init__(self, source: Source, store: Store, deliver: Deliver, announce: Announce) -> None:
        self._source, self._announce = source, announce
        polls = MISSED_POLLS * source.seconds_between_contacts
        unheard_seconds = max(source.settings.silent_after_seconds, polls)
        silence = SavedState(store, source.key, "silence")
        self._watch = Watch(source.name, silence, unheard_seconds, source.quiet_seconds)
        self._intake = Intake(SavedState(store, source.key, "cursor"), self._watch, deliver)
        self.health: SourceHealth = self._watch.health
        self.stopped = asyncio.Event()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._stay_connected())
            tasks.create_task(self._intake.run())
            tasks.create_task(self._watch.run(self._announce))

    async def _stay_connected(self) -> None:
        backoff = Backoff()
        while True:
            started = time.monotonic()
            error = await self._listen_until_fault()
            self._watch.failed(
                describe(error), halted=isinstance(error, PausedError | StoppedError)
            )
            if isinstance(error, StoppedError):
                self.stopped.set()
                return
            if time.monotonic() - started > STEADY_SECONDS:
                backoff = Backoff()
            wait = error.seconds if isinstance(error, PausedError) else backoff.after(error)
            await asyncio.sleep(max(wait, self._source.seconds_between_contacts))

    async def _listen_until_fault(self) -> Exception:
        try:
            await self._source.listen(self._intake)
        except Exception as error:
            advice = self._source.final_statuses.get(status_of(error) or 0)
            return StoppedError(f"{describe(error)}: {advice}") if advice else error
        return SourceError("the server closed the connection")
