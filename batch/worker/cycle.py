"""What one run knows: the stored events as they stood when it began, and the last results."""

import hashlib
import io
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from typing import Any

import polars as pl

from detectors.event_table import SCHEMA
from detectors.events import Event
from detectors.records import derive_id
from stream.event_alerts import AHEAD
from stream.store import Store

_MONTH = pl.date("year", pl.col("month").fill_null(1), 1)
# The same date as `event_time` gives.
DATE = pl.min_horizontal(
    _MONTH + pl.duration(days=pl.col("day").fill_null(1) - 1), _MONTH.dt.month_end()
)


class Cycle:
    def __init__(self, store: Store, now: datetime) -> None:
        self.store, self.now = store, now
        self.fresh_models: dict[str, dict[str, Any]] = {}  # This run's, perhaps not yet stored.

    def revision(self, name: str) -> str:
        """It changes when the analysis's input does, and with an upgrade."""
        news = self.comentions if name == "rank" else None
        return derive_id(name, self._fingerprint, news)

    def model(self, name: str) -> dict[str, Any] | None:
        if name in self.fresh_models:
            return self.fresh_models[name]
        result = self.store.result(name)
        return result.model if result else None

    @cached_property
    def comentions(self) -> list[tuple[str, str, int]]:
        return self.store.comentions()

    @cached_property
    def events(self) -> pl.DataFrame:
        return self._read[0].select(SCHEMA.names())

    @cached_property
    def newest(self) -> datetime | None:
        """The day of the newest event."""
        day = self._read[0].select(pl.col("date").max()).item()
        return datetime(day.year, day.month, day.day, tzinfo=UTC) if day else None

    @cached_property
    def exercise(self) -> bool:
        """Whether the picture of the present comes from a replay or the demo."""
        latest = self._read[0].filter(pl.col("date").eq_missing(pl.col("date").max()))
        return latest["exercise"].count() > 0

    def since(self, moment: datetime) -> list[Event]:
        recent = self._read[0].filter(pl.col("date") >= moment.date()).drop("date")
        return [Event(**row) for row in recent.iter_rows(named=True)]

    @property
    def _fingerprint(self) -> str:
        return self._read[1]

    @cached_property
    def _read(self) -> tuple[pl.DataFrame, str]:
        lines = self.store.event_lines()
        schema = {**SCHEMA, "exercise": pl.String()}
        stored = pl.read_ndjson(io.BytesIO(lines), schema=schema).with_columns(date=DATE)
        # One mistyped year would otherwise become the present, and make all real events old.
        past = stored.filter((pl.col("date") <= (self.now + AHEAD).date()).fill_null(True))
        return past, derive_id(version("tocsin"), hashlib.sha256(lines).hexdigest(), past.height)
