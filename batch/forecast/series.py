"""What a forecast starts from: activity, and each group's network measures by quarter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from batch.forecast.activity import (
    ACTIVE,
    Activity,
    Flags,
    bridged,
    over_span,
    require_quarters,
    trailing_sum,
)
from batch.forecast.backtest import YEARS, Backtest
from batch.forecast.features import Cases, describe
from batch.forecast.networks import event_measures
from batch.forecast.ties import Ties
from batch.forecast.wavelet import Floats
from batch.outcome import TooLittleHistory
from detectors.errors import InputError
from detectors.event_table import SCHEMA

WINDOW = 60  # Quarters, as in the paper.
LEAST_WINDOW = 16


@dataclass(frozen=True)
class GroupSeries:
    group: str
    first: int
    measures: Floats  # (measure, quarter)
    attacked: Flags
    recorded: Flags
    gap: int  # 1 if a partly recorded quarter lies between the series and the forecast.

    @property
    def last(self) -> int:
        """The quarter in which the forecast is made."""
        return self.first + len(self.attacked) - 1 + self.gap

    def only_outcome(self) -> float | None:
        """1 if every quarter had an attack, 0 if none had: there is then nothing to recognise."""
        share = float(self.attacked[self.recorded].mean())
        return share if share in (0, 1) else None


@dataclass(frozen=True)
class History:
    activity: Activity
    ties: Ties | None = None  # Without ties, the networks are drawn from the events.

    @classmethod
    def of_ties(cls, ties: Ties, events: pl.DataFrame | None) -> "History":
        """The events give the quarters in which the ties' groups attacked."""
        attacks = pl.DataFrame(schema=SCHEMA) if events is None else events
        if len(ties.groups) == 1 and attacks["group"].is_null().all():
            attacks = attacks.with_columns(group=pl.lit(ties.groups[0]))
        activity = over_span(attacks, ties.groups, ties.first, ties.last)
        require_quarters(activity.recorded, LEAST_WINDOW)
        if events is not None and not activity.counts.any():
            raise TooLittleHistory(
                f"The events hold no dated attack by {ties.groups[0]!r} in the years of the ties."
                " Give --group the name that the events use, or leave them out to forecast the"
                " network alone."
            )
        return cls(activity, ties)

    @cached_property
    def cases(self) -> Cases:
        return describe(self.activity, self.ties.measures if self.ties else None)

    def backtest(self, years: int = YEARS, least_quarters: int = 0) -> Backtest:
        early = np.flatnonzero(trailing_sum(self.activity.recorded * 1.0, WINDOW) <= least_quarters)
        barred = [*(self.ties.unfinished if self.ties else ()), *map(int, early)]
        return Backtest.of_last_years(self.activity, self.cases, years, barred)

    def busiest(self, group: str | None = None) -> list[int]:
        """The listed groups, most recent attacks first; or only the one named."""
        activity, rows = self.activity, self.activity.rows_listed()
        rows = rows[np.argsort(-activity.counts[rows, -ACTIVE:].sum(axis=1), kind="stable")]
        named = [row for row in rows if not group or activity.groups[row].lower() == group.lower()]
        if not named:
            examples = "; ".join(activity.groups[row] for row in rows[:3])
            raise InputError(f"No active group is named {group!r}. Some that are: {examples}.")
        return [int(row) for row in named]

    def series(self, rows: Sequence[int], origin: int | None = None) -> Iterator[GroupSeries]:
        """Each group's whole quarters up to `origin`, which by default is the present."""
        activity = self.activity
        origin = activity.now if origin is None else origin
        end = activity.whole_by(origin) + 1
        earliest = max(end - WINDOW, 0)
        require_quarters(activity.recorded[earliest:end], LEAST_WINDOW)
        latest = int(np.flatnonzero(activity.recorded[:end])[-LEAST_WINDOW])
        measures = (
            dict(enumerate(self.ties.measures))
            if self.ties
            else event_measures(activity, rows, range(earliest, end))
        )
        for row in rows:
            # The years before a group existed say nothing of its cycles.
            born = earliest + int(measures[row][0, earliest:end].astype(bool).argmax())
            start = min(born, latest)
            recorded = activity.recorded[start:end]
            values = measures[row][:, start:end]
            yield GroupSeries(
                group=activity.groups[row],
                first=activity.first + start,
                measures=values if self.ties else bridged(values, recorded),
                attacked=activity.counts[row, start:end] > 0,
                recorded=recorded,
                gap=origin + 1 - end,
            )
