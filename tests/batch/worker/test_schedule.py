import asyncio
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta

import pytest

from batch.worker import run_worker, schedule
from detectors.errors import InputError
from detectors.events import Event, GradedEvent
from stream.settings import BatchSettings

MONDAY = datetime(2024, 1, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("cron", "days"),
    [
        ("0 3 * * *", [2, 3, 4]),
        ("0 3 * * 0", [7, 14, 21]),
        ("0 3 * * 7", [7, 14, 21]),
        ("0 3 * * 1", [8, 15, 22]),
        ("0 3 * * FRI-SUN", [5, 6, 7]),
        ("0 3 * * 0-2,4", [2, 4, 7]),
        ("0 3 * * */3", [3, 6, 7]),
        ("0 3 10 jan sat", [6, 10, 13]),
    ],
)
def test_cron_lines_mean_what_they_mean_to_cron(cron, days):
    trigger, moment, fired = schedule.trigger_for(BatchSettings(cron=cron)), MONDAY, []
    for _ in days:
        moment = trigger.get_next_fire_time(None, moment + timedelta(seconds=1))
        fired.append(moment)
    assert fired == [datetime(2024, 1, day, 3, tzinfo=UTC) for day in days]


@pytest.mark.parametrize("cron", ["", "hourly", "61 * * * *", "0 0 * * 8", "0 0 30 2 *"])
def test_a_bad_cron_line_is_refused(cron):
    with pytest.raises(InputError, match=r"batch\.cron"):
        schedule.trigger_for(BatchSettings(cron=cron))


@pytest.fixture
def worker(services, monkeypatch):
    """Runs the schedule quickly, and gives a queue of the number of events at each run."""
    monkeypatch.setattr(schedule, "POLL_SECONDS", 0.005)
    monkeypatch.setattr(schedule, "SETTLE_SECONDS", 0.02)
    seen = asyncio.Queue()

    async def note(services, next_run):
        seen.put_nowait(services.store.count_events())
        await services.publish.alerts([])

    monkeypatch.setattr(schedule, "run_once", note)

    @asynccontextmanager
    async def running(**settings):
        services.settings.batch = BatchSettings(**settings)
        task = asyncio.create_task(run_worker(services))
        async with asyncio.timeout(30):
            yield seen
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    return running


def add(services, ids):
    services.store.put_events([GradedEvent(Event(str(id)), 5, 0, []) for id in ids])


async def test_it_runs_at_the_start_and_when_a_load_has_settled_but_not_for_a_trickle(
    services, worker
):
    async with worker() as seen:
        assert await seen.get() == 0
        services.lag = lambda: {"events": 50}
        add(services, range(50))
        await asyncio.sleep(0.1)
        add(services, range(100))
        services.lag = dict
        assert await seen.get() == 100
        add(services, range(103))
        await asyncio.sleep(0.1)
        assert seen.empty()
        add(services, range(200))
        assert await seen.get() == 200


async def test_an_endless_load_only_delays_a_run(services, worker, monkeypatch):
    monkeypatch.setattr(schedule, "LONGEST_WAIT_SECONDS", 0.05)
    services.lag = lambda: {"events": 1}
    async with worker() as seen:
        assert await seen.get() == 0


async def test_it_runs_at_each_interval(worker):
    async with worker(every_minutes=0.001) as seen:
        assert [await seen.get() for _ in range(3)] == [0, 0, 0]


async def test_a_run_that_cannot_publish_is_tried_again_soon(services, worker, monkeypatch):
    monkeypatch.setattr(schedule, "RETRY", timedelta(seconds=0.01))
    services.publish.refused = "alerts"
    async with worker() as seen:
        assert [await seen.get() for _ in range(2)] == [0, 0]
