"""When to run: on schedule, at the start, and once a load of events has settled."""

import asyncio
import re
import time
from datetime import UTC, datetime, timedelta

import structlog
from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from batch.worker.runs import run_once
from detectors.errors import InputError
from stream.services import Services
from stream.settings import BatchSettings
from stream.topics import EVENTS, GRADED_EVENTS

log = structlog.get_logger()

POLL_SECONDS = 1.0
SETTLE_SECONDS = 3.0
LONGEST_WAIT_SECONDS = 300.0  # Events that never stop coming must not put a run off for good.
RETRY = timedelta(minutes=1)
# So many new events, or such a share of the history, are a load and not the daily trickle.
LOAD_EVENTS, LOAD_SHARE = 1000, 0.1

WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")


async def run_worker(services: Services) -> None:
    """Run until cancelled. Times that pass during a run are skipped."""
    trigger = trigger_for(services.settings.batch)

    def next_run() -> datetime:
        moment: datetime = trigger.get_next_fire_time(None, datetime.now(UTC))
        return moment

    while True:
        analysed = await _settled_count(services)
        try:
            await run_once(services, next_run)
            due = next_run()
        except Exception:  # The broker is away, or the disk is full. The stream may yet recover.
            log.exception("the batch run could not finish")
            due = min(next_run(), datetime.now(UTC) + RETRY)
        while datetime.now(UTC) < due and not _is_load(analysed, services.store.count_events()):
            await asyncio.sleep(POLL_SECONDS)


def _is_load(before: int, now: int) -> bool:
    return now > before and now - before >= min(LOAD_EVENTS, LOAD_SHARE * before)


async def _settled_count(services: Services) -> int:
    """Wait until events stop arriving: half a load would move risk levels that then move back."""
    began = changed = time.monotonic()
    count = services.store.count_events()
    while (now := time.monotonic()) < min(changed + SETTLE_SECONDS, began + LONGEST_WAIT_SECONDS):
        await asyncio.sleep(POLL_SECONDS)
        before, count, lag = count, services.store.count_events(), services.lag()
        if count != before or lag.get(EVENTS.name) or lag.get(GRADED_EVENTS.name):
            changed = now + POLL_SECONDS
    return count


def trigger_for(settings: BatchSettings) -> BaseTrigger:
    if settings.cron is None:
        return IntervalTrigger(seconds=settings.every_minutes * 60, timezone=UTC)
    try:
        trigger = _cron_trigger(settings.cron)
    except ValueError as error:
        raise InputError(
            f"batch.cron must be five cron fields, such as '30 2 * * mon-fri': {error}"
        ) from error
    if trigger.get_next_fire_time(None, datetime.now(UTC)) is None:
        raise InputError(f"batch.cron names a day that never comes: {settings.cron}")
    return trigger


def _cron_trigger(line: str) -> BaseTrigger:
    """APScheduler's own reader differs from cron twice, and silently.

    Its weekday 0 is Monday, and it wants both day fields to match where cron wants either.
    """
    minute, hour, day, month, weekday = line.lower().split()
    shared = {"minute": minute, "hour": hour, "month": month, "timezone": UTC}
    weekdays = ",".join(name for part in weekday.split(",") for name in _weekdays(part))
    if day.startswith("*") or weekday.startswith("*"):
        return CronTrigger(day=day, day_of_week=weekdays, **shared)
    return OrTrigger([CronTrigger(day=day, **shared), CronTrigger(day_of_week=weekdays, **shared)])


def _weekdays(part: str) -> list[str]:
    numbers = part.replace("*", "0-6").replace("-sun", "-7")
    for number, name in enumerate(WEEKDAYS):
        numbers = numbers.replace(name, str(number))
    if found := re.fullmatch(r"([0-7])(?:-([0-7])(?:/([1-7]))?)?", numbers):
        first, last, step = found[1], found[2] or found[1], found[3] or 1
        if days := range(int(first), int(last) + 1, int(step)):
            return [WEEKDAYS[day % 7] for day in days]
    raise ValueError(f"{part} is not a weekday, or a range of them")
