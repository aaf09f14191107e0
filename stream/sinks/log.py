"""Read the store's alert log through a filter, from a cursor."""

import asyncio
from collections.abc import Iterator
from datetime import datetime
from functools import partial

import msgspec

from detectors.alerts import Alert
from stream.sinks.filter import AlertFilter, Selection
from stream.store import Store

PAGE = 200  # Alerts in memory at once, for each reader.

decode_alert = msgspec.json.Decoder(Alert).decode


class LogReader:
    """Readers share nothing but the store, so a slow one delays no other."""

    def __init__(
        self, store: Store, wanted: AlertFilter, after: int = 0, since: datetime | None = None
    ) -> None:
        self.cursor = after  # The last sequence number examined, whether or not it was wanted.
        self._store = store
        self._selection = Selection(wanted)
        self._since = since

    @property
    def caught_up(self) -> bool:
        return self.cursor >= self._store.last_seq()

    def read(self, limit: int = PAGE) -> list[tuple[int, Alert]]:
        """Examine up to `limit` more alerts, and return the wanted ones with their numbers."""
        page = self._store.alerts_after(self.cursor, limit)
        if page:
            self.cursor = page[-1][0]
        return [
            (seq, alert)
            for seq, alert in page
            if (self._since is None or alert.time >= self._since)
            and self._selection.takes(alert, partial(earlier_alerts, self._store, seq, alert))
        ]

    async def wait(self) -> None:
        """Return once there is more to examine."""
        await asyncio.sleep(0)  # A long backlog must not hold the event loop.
        await self._store.wait_for_alerts(self.cursor)


def earlier_alerts(store: Store, seq: int, alert: Alert) -> Iterator[Alert]:
    """The alerts of the same incident that came before number `seq`, newest first."""
    rows = store.db.execute(
        "SELECT body FROM alerts WHERE incident_id = ? AND seq < ? AND exercise = ?"
        " ORDER BY seq DESC",
        (alert.incident_id, seq, alert.exercise),
    )
    return (decode_alert(body) for (body,) in rows.fetchall())
