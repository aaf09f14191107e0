"""What was known of each group at each past quarter. Every value depends on the past alone.

The record may stop part way through a quarter. So features are counted in three-month windows
that end on that same day of each quarter: the last window is as whole as any other, and the
model learns from the past how far ahead the calendar quarters then lie.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from batch.forecast import wavelet
from batch.forecast.activity import (
    ACTIVE,
    DAYS,
    LEAST_ATTACKS,
    Activity,
    Flags,
    bridged,
    tally,
    trailing_sum,
)
from batch.forecast.quarters import AHEAD
from batch.forecast.wavelet import Floats

CYCLE_WINDOW = 32  # Quarters that the wavelet sees.
CYCLE_GAIN = 4  # Lets a clear cycle outweigh the ridge penalty in a short history.
SHORT_CYCLE = 6  # Periods up to this many quarters are seasons; longer ones are campaigns.


@dataclass(frozen=True)
class Cases:
    """One case for each listed group at each origin, the quarter in which a forecast is made."""

    row: NDArray[np.intp]
    origin: NDArray[np.intp]
    judged: Flags  # Has five attacks in five years, or ties: the groups that matter most.
    two_year_rate: Floats  # The trivial rule: the share of the last eight quarters with an attack.
    decayed: Floats  # (case, feature): the decayed share of quarters with an attack.
    context: Floats  # (case, feature)
    cycles: Floats  # (case, quarter ahead, feature): where the wavelet says the group is heading.


def describe(activity: Activity, ties: Floats | None = None) -> Cases:
    """`ties` holds network measures, with the axes (group, measure, quarter)."""
    past = _Windows(activity)
    row, origin = np.nonzero(activity.listed & (past.exposure > 0))

    def per_case(arrays: Iterable[Floats]) -> Floats:
        picked = [
            np.broadcast_to(one, past.shape)[row, origin].astype(np.float32) for one in arrays
        ]
        return np.stack(picked, axis=1)

    context = [per_case(_own_record(past)), per_case(_surroundings(past))]
    if ties is not None:
        logged = np.log1p(ties)
        context.append(per_case((logged - past.mean(logged, 8)).swapaxes(0, 1)))
    rate = trailing_sum(past.attacked, 8) / trailing_sum(past.exposure, 8).clip(1)
    recent = trailing_sum(past.counts, ACTIVE)[row, origin]
    return Cases(
        row=row,
        origin=origin,
        judged=(recent >= LEAST_ATTACKS) | (ties is not None),
        two_year_rate=rate[row, origin].clip(max=1),
        decayed=per_case([past.mean(past.attacked, half_life) for half_life in (1, 3, 8, 24)]),
        context=np.hstack(context),
        cycles=_cycles(past, row, origin),
    )


def decayed_sum(values: Floats, half_life: float) -> Floats:
    total = values.astype(float, order="F")
    for at in range(1, total.shape[-1]):
        total[..., at] += 0.5 ** (1 / half_life) * total[..., at - 1]
    return total


class _Windows:
    """The attacks, counted in windows. `day` runs from 1 to DAYS within each."""

    def __init__(self, activity: Activity) -> None:
        self.shape = activity.counts.shape
        self.lag = 1 - activity.last_day / DAYS  # From a window's end to its quarter's end.
        day = pl.col("day") - 1 + DAYS - activity.last_day
        moved = {"at": pl.col("at") + day // DAYS, "day": day % DAYS + 1}
        self.events = activity.events.with_columns(**moved)
        self.attacks = activity.attacks.with_columns(**moved)
        self.exposure = (1 - self.lag) * activity.recorded
        self.exposure[1:] += self.lag * activity.recorded[:-1]
        self.counts = self.tally(pl.len())
        self.attacked = self.counts.clip(max=1)
        self.last_attack = np.maximum.accumulate(
            np.where(self.counts > 0, np.arange(self.shape[1]), 0), axis=1
        )

    def tally(self, value: pl.Expr) -> Floats:
        return tally(self.attacks, value, self.shape)

    def mean(self, values: Floats, half_life: float) -> Floats:
        """A decayed mean for a window, in which a hole in the record is not a lull."""
        recorded = decayed_sum(self.exposure, half_life).clip(0.5)
        return np.asarray(decayed_sum(values, half_life) / recorded)

    def at_last_attack(self, values: Floats) -> Floats:
        return np.take_along_axis(values, self.last_attack, axis=1)


def _own_record(past: _Windows) -> Iterator[Floats]:
    """Days and months with an attack tell a campaign from one night of twenty bombs."""
    day = pl.col("day")
    days = past.tally(day.n_unique())
    months = past.tally(((day - 1) // 31).n_unique())
    fortnights = past.tally(((day - 1) * 6 // DAYS).n_unique())
    last_day = past.tally(day.max()) / DAYS
    last_weeks = past.tally((0.5 ** ((DAYS - day.unique()) / 31)).sum())
    clock = past.exposure.cumsum()
    silence = clock - clock[past.last_attack] + 1 - past.at_last_attack(last_day)
    alive = (past.attacked.cumsum(axis=1) > 0) * past.exposure
    yield past.attacked
    yield last_day
    yield np.log(silence + 0.1)
    yield np.log1p(silence)
    yield np.log1p(decayed_sum(last_weeks, 1 / 3))
    yield np.log(past.mean(fortnights, 0.7) + 0.05)
    yield from (np.log(past.mean(part, life) + 0.02) for part in (days, months) for life in (2, 8))
    yield np.log(past.mean(past.counts, 4) + 0.02)
    yield np.log1p(alive.cumsum(axis=1).clip(max=60))
    yield (decayed_sum(past.attacked, 8) + 0.25) / (decayed_sum(alive, 8) + 1)
    yield np.log((decayed_sum(months, 4) + 0.1) / (decayed_sum(alive, 4) + 1))
    yield (trailing_sum(past.attacked, 40) == 1).astype(float)


def _surroundings(past: _Windows) -> Iterator[Floats]:
    """Trends in the group's country and in the whole record, which move when collection does."""
    countries = sorted({"", *past.events["country"].drop_nulls().unique()})  # 0 is nowhere.
    country = pl.col("country").fill_null("").cast(pl.Enum(countries)).to_physical()
    shape = (len(countries), past.shape[1])
    home = (
        past.at_last_attack(past.tally(country.mode().min())).astype(int),
        np.arange(past.shape[1]),
    )
    violence = tally(past.events.with_columns(row=country), pl.len(), shape)

    # Of the country's groups that attacked in the year before, how many did so again?
    lately = np.zeros(past.shape)
    lately[:, 1:] = trailing_sum(past.attacked, 4)[:, :-1] > 0
    again, could = np.zeros(shape), np.zeros(shape)
    np.add.at(again, home, lately * past.attacked)
    np.add.at(could, home, lately * past.exposure)

    groups = past.attacked.sum(axis=0)
    yield np.log((past.mean(violence, 1.5) + 1) / (past.mean(violence, 8) + 1))[home]
    yield np.log((past.mean(past.counts, 4) + 0.05) / (past.mean(violence, 4)[home] + 0.05))
    yield ((decayed_sum(again, 8) + 1.5) / (decayed_sum(could, 8) + 5))[home]
    yield np.log((past.mean(groups, 1.5) + 1) / (past.mean(groups, 8) + 1))


def _cycles(past: _Windows, row: NDArray[np.intp], origin: NDArray[np.intp]) -> Floats:
    """Transform the windows up to each origin, never the whole series, and run the cycles on."""
    series = bridged(np.log1p(past.counts), past.exposure > 0.5)
    padded = np.pad(series.astype(np.float32), ((0, 0), (CYCLE_WINDOW - 1, 0)))
    windows = sliding_window_view(padded, CYCLE_WINDOW, axis=1)[row, origin]
    periods = wavelet.periods_for(CYCLE_WINDOW, per_octave=4)
    # Measured against the window's spread, a small group's season counts like a large one's.
    spread = windows.std(axis=1, keepdims=True) + 0.1
    last = CYCLE_GAIN * wavelet.last_coefficients(windows / spread, periods) / np.sqrt(periods)
    bands = np.column_stack([periods <= SHORT_CYCLE, periods > SHORT_CYCLE]).astype(float)
    ahead = [
        wavelet.continued(last, periods, step + past.lag).real @ bands
        for step in range(1, AHEAD + 1)
    ]
    return np.stack(ahead, axis=1, dtype=np.float32)
