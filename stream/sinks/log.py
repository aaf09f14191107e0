"""Read the store's alert log through a filter."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from datetime import datetime
from functools import partial
from math import inf

import msgspec

from detectors.alerts import Alert
from stream.sinks.filter import AlertFilter, Selection
from stream.store import Store

PAGE = 200  # Alerts in memory at once, for each reader.

Numbered = tuple[int, Alert]  # An alert with its sequence number.

decode_alert = msgspec.json.Decoder(Alert).decode

_IS_CURRENT = """(incident_id IS NULL OR seq = (
    SELECT max(seq) FROM alerts AS same WHERE same.incident_id = alerts.incident_id))"""


class FilteredLog:
    """Readers share nothing but the store, so a slow one delays no other."""

    def __init__(
        self, store: Store, wanted: AlertFilter, since: datetime | None = None, after: int = 0
    ) -> None:
        self.cursor = after  # The last sequence number examined, whether or not it was wanted.
        self._store = store
        self._selection = Selection(wanted)
        # SQLite passes over what it can, which spares decoding it.
        self._narrowing = "time >= ?" + (
            f" AND kind IN ({','.join('?' * len(wanted.kind))})" if wanted.kind else ""
        )
        self._narrowing_values = (since.timestamp() if since else -inf, *wanted.kind)

    @property
    def caught_up(self) -> bool:
        return self.cursor >= self._store.last_seq()

    def read(self, limit: int = PAGE) -> list[Numbered]:
        """Examine up to `limit` alerts after the cursor, and return the wanted ones."""
        end = self._store.last_seq()
        page = self._select("seq > ? AND seq <= ? ORDER BY seq LIMIT ?", self.cursor, end, limit)
        self.cursor = page[-1][0] if len(page) == limit else end
        return self._wanted(page)

    async def wait(self) -> None:
        """Return once there is more to read."""
        await asyncio.sleep(0)  # A long backlog must not hold the event loop.
        await self._store.wait_for_alerts(self.cursor)

    async def current(self, limit: int) -> AsyncIterator[Numbered]:
        """Each incident's latest alert, and every alert of another kind, newest first."""
        before = inf
        while page := self._select(
            f"seq < ? AND {_IS_CURRENT} ORDER BY seq DESC LIMIT ?", before, PAGE
        ):
            before = page[-1][0]
            for found in self._wanted(page):
                yield found
                if (limit := limit - 1) == 0:
                    return
            await asyncio.sleep(0)

    def _select(self, clause: str, *values: float) -> list[Numbered]:
        query = f"SELECT seq, body FROM alerts WHERE {self._narrowing} AND {clause}"
        rows = self._store.db.execute(query, (*self._narrowing_values, *values))
        return [(seq, decode_alert(body)) for seq, body in rows]

    def _wanted(self, page: list[Numbered]) -> list[Numbered]:
        return [
            (seq, alert)
            for seq, alert in page
            if self._selection.takes(alert, partial(earlier_alerts, self._store, seq, alert))
        ]


def earlier_alerts(store: Store, seq: int, alert: Alert) -> Iterator[Alert]:
    """The alerts of the same incident that came before number `seq`, oldest first."""
    rows = store.db.execute(
        "SELECT body FROM alerts WHERE incident_id = ? AND seq < ? AND exercise = ? ORDER BY seq",
        (alert.incident_id, seq, alert.exercise),
    )
    return (decode_alert(body) for (body,) in rows.fetchall())
