"""The demo: the real daemon, on a throw-away store, fed with invented posts and events."""

import asyncio
import contextlib
import socket
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from batch.worker import run_once
from stream.daemon import run_daemon
from stream.recording import as_exercise, paced
from stream.services import Services
from stream.settings import Settings
from stream.store import Store
from tocsin import demo_data
from tocsin.alert_view import show_alerts
from tocsin.output import tell


class Finished(Exception):
    """Ends the daemon when the recording has played."""


async def run_demo(port: int | None, seconds: float, *, stay: bool) -> None:
    async def perform(services: Services, url: str) -> None:
        tell(f"Everything in this demo is invented. The dashboard is at {url}")
        printer = AlertPrinter(services.store)
        printing = asyncio.create_task(printer.follow())
        now = datetime.now(UTC).replace(microsecond=0)
        await asyncio.gather(_analyse_history(services, now), _play_posts(services, now, seconds))
        printing.cancel()
        printer.catch_up()
        if not stay:
            raise Finished
        tell(f"The recording has ended. The dashboard stays at {url} until Ctrl-C.")
        await printer.follow()

    with tempfile.TemporaryDirectory(prefix="tocsin-") as folder, contextlib.suppress(Finished):
        # Built from defaults alone, so that the user's broker and subscribers stay out of it.
        settings = Settings.model_construct(data_dir=Path(folder))
        settings.port = _if_free(settings.port) if port is None else port
        await run_daemon(settings, perform)


async def _analyse_history(services: Services, now: datetime) -> None:
    for events in as_exercise([demo_data.history(now)], "demo"):
        await services.publish.events(events)
    await run_once(services)


async def _play_posts(services: Services, now: datetime, seconds: float) -> None:
    posts = demo_data.recording(now)
    length = (now - (posts[0].created_at or now)).total_seconds()
    async for batch in paced(as_exercise([posts], "demo"), length / seconds if seconds else None):
        await services.publish.posts(batch)


def _if_free(port: int) -> int:
    """The usual port, or 0 (any) when a real daemon has it."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return 0
    return port


class AlertPrinter:
    def __init__(self, store: Store) -> None:
        self._store, self._seq = store, 0

    def catch_up(self) -> None:
        while alerts := self._store.alerts_after(self._seq):
            show_alerts([alert for _, alert in alerts])
            self._seq = alerts[-1][0]

    async def follow(self) -> None:
        while True:
            await self._store.wait_for_alerts(self._seq)
            self.catch_up()
