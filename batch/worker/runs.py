"""One run: analyse, publish, and say how it went."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from datetime import datetime
from weakref import WeakKeyDictionary

from batch.worker.process import ANALYSES, run_analyses
from batch.worker.reports import Report
from batch.worker.status import Status
from stream.services import Publisher, Services
from stream.store import Store

# One process at a time owns a store, so a lock here is enough to keep runs apart.
_turns = WeakKeyDictionary[Store, asyncio.Lock]()


async def run_once(
    services: Services, next_run: Callable[[], datetime | None] = lambda: None
) -> None:
    """Bring every result up to date. If a run is under way, this one waits for it."""
    store = services.store
    async with _turns.setdefault(store, asyncio.Lock()):
        status = Status(store)
        if store.count_events():
            async with aclosing(run_analyses(services.settings.store_path)) as reports:
                async for report in reports:
                    status.record(await _publish(report, services.publish))
        else:
            for name in ANALYSES:
                status.record(Report(name, "waiting", "No events have arrived yet."))
        await services.publish.results([status.result(next_run())])


async def _publish(report: Report, publish: Publisher) -> Report:
    """Alerts go first, because the result records that they went.

    After a crash between the two, the next run finds the old result and makes them again.
    """
    try:
        if report.alerts:
            await publish.alerts(report.alerts)
        if report.result:
            await publish.results([report.result])
    except Exception as error:
        message = f"It could not be published: {error!r}"
        return Report(report.analysis, "failed", message, report.seconds)
    return report
