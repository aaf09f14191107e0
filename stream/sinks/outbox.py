"""A durable outbox: the store's alert log, and one subscription's saved place in it."""

import asyncio
import random
import sqlite3
import time
from contextlib import suppress

import msgspec
import structlog
from prometheus_client import Counter

from detectors.alerts import Alert
from stream.sinks.log import FilteredLog, decode_alert
from stream.sinks.settings import Subscription
from stream.sinks.sink import Gone, Refused, Sink, Undelivered
from stream.store import Store

LONGEST_PAUSE_SECONDS = 300
LONGEST_ASKED_PAUSE_SECONDS = 3600
MOST_SET_ASIDE = 20  # When more than this are refused, the fault is not in the alerts.

DELIVERIES = Counter(
    "tocsin_deliveries_total", "Attempts to deliver an alert.", ["subscription", "outcome"]
)

log = structlog.get_logger()


class Progress(msgspec.Struct):
    """How far a subscription has got."""

    cursor: int
    set_aside: list[int] = []  # Refused alerts, which wait here so as not to block later ones.
    problem: str | None = None  # Why the last attempt failed.

    def pending(self, store: Store) -> int:
        """Alerts still to be dealt with, including any that the filter will drop."""
        later = store.db.execute("SELECT count(*) FROM alerts WHERE seq > ?", (self.cursor,))
        return int(later.fetchone()[0]) + len(self.set_aside)


def saved_progress(store: Store, name: str) -> Progress:
    """A subscription that is new starts from now."""
    saved = store.load(f"subscription:{name}")
    return msgspec.json.decode(saved, type=Progress) if saved else Progress(store.last_seq())


class Outbox:
    """Delivers in order and at least once: the cursor moves only after the receiver's answer."""

    def __init__(self, store: Store, subscription: Subscription, sink: Sink) -> None:
        self.name = subscription.name
        self.progress = saved_progress(store, self.name)
        self._store, self._subscription, self._sink = store, subscription, sink
        self._save()
        for outcome in ("delivered", "failed", "expired"):
            DELIVERIES.labels(self.name, outcome)

    async def run(self) -> None:
        try:
            await self._drain()
        except Gone:
            self._note_failure("The receiver answered 410 Gone. Delivery stops until a restart.")

    async def _drain(self) -> None:
        reader = FilteredLog(self._store, self._subscription, after=self.progress.cursor)
        next_review, reviews = 0.0, 0
        while True:
            for seq, alert in reader.read():
                if self._sink.wants(alert):
                    await self._deliver(seq)
                    self._advance(seq)
            self._advance(reader.cursor)
            if time.monotonic() >= next_review:
                await self._retry_set_aside()
                reviews = reviews + 1 if self.progress.set_aside else 0
                next_review = time.monotonic() + self._pause(reviews)
            with suppress(TimeoutError):
                patience = next_review - time.monotonic() if self.progress.set_aside else None
                async with asyncio.timeout(patience):
                    await reader.wait()

    async def _deliver(self, seq: int) -> None:
        """Return once the alert is delivered, expired or set aside."""
        failures = 0
        while failure := await self._attempt(seq):
            if isinstance(failure, Refused) and len(self.progress.set_aside) < MOST_SET_ASIDE:
                self.progress.set_aside.append(seq)
                return
            asked = min(failure.wait_seconds, LONGEST_ASKED_PAUSE_SECONDS)
            await asyncio.sleep(max(asked, self._pause(failures)))
            failures += 1

    async def _retry_set_aside(self) -> None:
        for seq in list(self.progress.set_aside):
            failure = await self._attempt(seq)
            if failure is None:
                self.progress.set_aside.remove(seq)
                self._save()
            elif not isinstance(failure, Refused):
                return

    async def _attempt(self, seq: int) -> Undelivered | None:
        alert = self._unexpired(seq)
        if alert is None:
            DELIVERIES.labels(self.name, "expired").inc()
            log.error("Gave up on an alert", subscription=self.name, seq=seq)
            return None
        try:
            await self._sink.send(alert)
        except Undelivered as failure:
            self._note_failure(str(failure))
            return failure
        except Gone:
            raise
        except Exception as error:  # One subscription's trouble must not stop the daemon.
            self._note_failure(type(error).__name__)  # Its text may quote the address.
            return Refused(type(error).__name__)
        DELIVERIES.labels(self.name, "delivered").inc()
        self.progress.problem = None
        return None

    def _unexpired(self, seq: int) -> Alert | None:
        """Read afresh for each attempt, since a cited post may have been deleted meanwhile."""
        oldest = time.time() - self._subscription.give_up_hours * 3600
        query = "SELECT body FROM alerts WHERE seq = ? AND stored_at >= ?"
        row = self._store.db.execute(query, (seq, oldest)).fetchone()
        return decode_alert(row[0]) if row else None

    def _pause(self, failures: int) -> float:
        doubled = self._subscription.first_retry_seconds * 2.0 ** min(failures, 30)
        return min(doubled, LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)

    def _note_failure(self, problem: str) -> None:
        DELIVERIES.labels(self.name, "failed").inc()
        log.warning("Delivery failed", subscription=self.name, problem=problem)
        if problem != self.progress.problem:
            self.progress.problem = problem
            self._save()

    def _advance(self, seq: int) -> None:
        if seq > self.progress.cursor:
            self.progress.cursor = seq
            self._save()

    def _save(self) -> None:
        try:
            self._store.save(f"subscription:{self.name}", msgspec.json.encode(self.progress))
        except sqlite3.OperationalError as error:  # A full disk. A restart would repeat alerts.
            log.error("Cannot save a cursor", subscription=self.name, problem=str(error))
