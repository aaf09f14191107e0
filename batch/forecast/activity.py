"""From events to each group's attacks by quarter, and which quarters can be trusted."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from batch.forecast.quarters import quarter_name
from batch.forecast.wavelet import Floats
from batch.history import known_group
from batch.outcome import TooLittleHistory

Flags = NDArray[np.bool_]

DAYS = 93  # In a quarter of three 31-day months, which is exact enough to order events.
KEPT = 120  # Quarters of history that are read.
ACTIVE = 20  # A group is forecast if it attacked in this many last quarters.
LEAST_QUARTERS = 12
LEAST_ATTACKS = 5
NEARLY_WHOLE = 0.9  # A quarter recorded this far counts as whole.
BUSY = 20  # Where quarters hold this many events, an empty one is a hole in the record.
STRAYS = 10  # Fewer events than this, years after all others, are taken for wrong dates.

_GROUP_COLUMNS = ("group", "group2", "group3")
_DETAILS = ("country", "city", "target_type", "weapon_type")


@dataclass(frozen=True)
class Activity:
    """Arrays have the axes (group, quarter); `at` counts quarters from `first`."""

    groups: list[str]
    first: int
    events: pl.DataFrame  # Every event with a month, whoever did it: at, day and the details.
    attacks: pl.DataFrame  # The same columns and `row`, once for each group named.
    counts: Floats
    listed: Flags  # Whether a forecast made in that quarter covers the group.
    recorded: Flags  # For each quarter: false in a hole, such as the GTD's 1993.
    last_day: int  # How far into its quarter the record goes, from 1 to DAYS.
    notes: list[str]  # What was left out, for the user.

    @property
    def now(self) -> int:
        return len(self.recorded) - 1

    @property
    def last(self) -> int:
        return self.first + self.now

    def whole_by(self, origin: int) -> int:
        """The last quarter that a forecast made in `origin` can see whole."""
        return origin if self.last_day >= NEARLY_WHOLE * DAYS else origin - 1

    def rows_listed(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.listed[:, -1])


def from_events(events: pl.DataFrame, until: int | None = None) -> Activity:
    """Every named group's activity, up to the last event in or before the quarter `until`."""
    dated, notes = _without_strays(_dated(events, until))
    placed = dated.drop_nulls("quarter")
    if placed.is_empty():
        raise TooLittleHistory("A forecast needs events with a year and a month; there are none.")
    first, last = placed.select(first=pl.min("quarter"), last=pl.max("quarter")).row(0)
    first = max(first, last - KEPT + 1)
    last_day = placed.filter(quarter=last).select(pl.max("latest_day")).item()
    groups = _by_group(dated.filter(pl.col("year") >= first // 4))["group"].unique().sort()
    activity = _tabulate(dated, groups.to_list(), first, last, last_day, notes)
    require_quarters(activity.recorded[-ACTIVE:], LEAST_QUARTERS)
    if activity.attacks.height < LEAST_ATTACKS or not activity.rows_listed().size:
        raise TooLittleHistory(
            f"A forecast needs at least {LEAST_ATTACKS} dated attacks by named groups, one of them"
            f' in the last five years; there are {activity.attacks.height}. "Unknown" is no group.'
        )
    return activity


def over_span(events: pl.DataFrame, groups: list[str], first: int, last: int) -> Activity:
    """These groups' activity over given quarters, each group listed throughout."""
    activity = _tabulate(_dated(events, last), groups, first, last, DAYS, [])
    if not activity.recorded[-1]:
        stop = quarter_name(first + int(np.flatnonzero(activity.recorded)[-1]))
        raise TooLittleHistory(
            f"The events stop in {stop}, before the ties do. Try --until {stop}."
        )
    activity.listed[:] = True
    return activity


def require_quarters(recorded: Flags, need: int) -> None:
    if (have := int(recorded.sum())) < need:
        holes = "" if recorded.all() else f" The other {len(recorded) - have} hold no event at all."
        raise TooLittleHistory(
            f"This forecast needs {need} quarters ({need // 4} years) of recent history;"
            f" there are {have}.{holes}"
        )


def tally(table: pl.DataFrame, value: pl.Expr, shape: tuple[int, ...]) -> Floats:
    """Aggregate a table with the columns `row` and `at` into an array, zero where it has none."""
    cells = table.filter(pl.col("at") >= 0).group_by("row", "at").agg(value=value)
    array = np.zeros(shape)
    array[cells["row"].to_numpy(), cells["at"].to_numpy()] = cells["value"].to_numpy()
    return array


def trailing_sum(values: Floats, quarters: int) -> Floats:
    total = values.cumsum(axis=-1)
    total[..., quarters:] = total[..., quarters:] - total[..., :-quarters]
    return total


def bridged(series: Floats, recorded: Flags) -> Floats:
    """Carry the last recorded value through each hole, along the last axis."""
    return series[..., np.maximum.accumulate(np.where(recorded, np.arange(len(recorded)), 0))]


def _dated(events: pl.DataFrame, until: int | None) -> pl.DataFrame:
    month = pl.col("month") - 1
    dated = events.drop_nulls("year").select(
        "year",
        *_GROUP_COLUMNS,
        *_DETAILS,
        quarter=pl.col("year") * 4 + month // 3,
        day=month % 3 * 31 + pl.col("day").fill_null(15),
        latest_day=month % 3 * 31 + pl.col("day").fill_null(31),
    )
    if until is None:
        return dated
    return dated.filter(pl.col("quarter").fill_null(pl.col("year") * 4 + 3) <= until)


def _without_strays(dated: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """One mistyped year must not move the forecast decades on, where no group is active."""
    years = dated["year"].top_k(STRAYS).sort(descending=True).to_list()
    strays = max((n for n in range(1, len(years)) if years[n - 1] - years[n] > 5), default=0)
    if not strays or strays * 100 > dated.height:
        return dated, []
    note = f"Events left out as dated over five years after all others: {strays}."
    return dated.filter(pl.col("year") <= years[strays]), [note]


def _by_group(dated: pl.DataFrame) -> pl.DataFrame:
    """An attack counts once for each group that took part."""
    parts = []
    for n, column in enumerate(_GROUP_COLUMNS):
        fresh = [pl.col(column).ne_missing(pl.col(earlier)) for earlier in _GROUP_COLUMNS[:n]]
        named = dated.filter(known_group(column), *fresh)
        parts.append(named.select(pl.exclude(_GROUP_COLUMNS), group=column))
    return pl.concat(parts)


def _tabulate(
    dated: pl.DataFrame, groups: list[str], first: int, last: int, last_day: int, notes: list[str]
) -> Activity:
    shape = (len(groups), last - first + 1)
    dated = dated.with_columns(at=pl.col("quarter") - first)
    rows = pl.DataFrame({"group": groups}, {"group": pl.String}).with_row_index("row")
    named = _by_group(dated).join(rows, on="group")
    events = dated.filter(pl.col("at") >= 0).select("at", "day", *_DETAILS)
    attacks = named.filter(pl.col("at") >= 0).select("row", *events.columns)
    # An attack with no month fits no quarter, but shows by the year's end that its group is active.
    year_end = pl.when(pl.col("year") * 4 <= last).then(
        (pl.col("year") * 4 + 3).clip(upper_bound=last) - first
    )
    # As at the present, a forecast in a past quarter knows nothing after `last_day`.
    known_by = (pl.col("at") + (pl.col("day") > last_day)).fill_null(year_end)
    seen = tally(named.with_columns(at=known_by), pl.len(), shape)
    if monthless := dated.filter(pl.col("year") >= first // 4)["at"].null_count():
        notes = [*notes, f"Events in no quarter, as their month is unknown: {monthless:,}."]
    recorded = _recorded(np.bincount(events["at"].to_numpy(), minlength=shape[1]).tolist())
    if holes := [quarter_name(first + int(at)) for at in np.flatnonzero(~recorded)]:
        notes = [*notes, f"Empty quarters taken as unrecorded: {len(holes)}, from {holes[0]} on."]
    return Activity(
        groups=groups,
        first=first,
        events=events,
        attacks=attacks,
        counts=tally(attacks, pl.len(), shape),
        listed=trailing_sum(seen, ACTIVE) > 0,
        recorded=recorded,
        last_day=last_day,
        notes=notes,
    )


def _recorded(totals: list[int]) -> Flags:
    """Judge each quarter by those before it alone."""
    recorded = np.ones(len(totals), bool)
    kept: list[int] = []
    for at, total in enumerate(totals):
        if total == 0 and kept and np.median(kept[-4:]) >= BUSY:
            recorded[at] = False
        else:
            kept.append(total)
    return recorded
