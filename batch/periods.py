"""The history as it stood at earlier moments, so that a method is tested on what came next."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from batch.network import Ints, Network, known_values
from batch.outcome import TooLittleHistory

LONGEST_HORIZON = 60  # Months.
USUAL_LENGTH = 120


@dataclass
class Timeline:
    """Events, and the months (counted from the year 0) that the network is built from."""

    events: pl.DataFrame  # Rows of `known_values`.
    start: int | None  # None: every event, dated or not.
    end: int | None  # None: no event has a date.
    _splits: dict[tuple[int, int], "Split"] = field(default_factory=dict)

    @classmethod
    def of(cls, events: pl.DataFrame, months: int | None = None) -> "Timeline":
        """The network holds the last so many months, or else everything."""
        known = known_values(events)
        end = known.select(pl.col("when").max()).item()
        return cls(known, end - months + 1 if months and end else None, end)

    def since(self, year: int | None) -> "Timeline":
        """The same history, with a network that starts in that year, if one is given."""
        if year is None:
            return self
        if self.end is None or self.end < year * 12:
            raise TooLittleHistory(f"No event to build on is dated {year} or later; lower --from.")
        return Timeline(self.events, year * 12, self.end)

    @cached_property
    def network(self) -> Network:
        if self.start is None:
            return Network(self.events)
        return Network(self.events.filter(pl.col("when") >= self.start))

    @cached_property
    def months(self) -> int:
        """How long the history is."""
        when = pl.col("when")
        return int(self.events.select(when.max() - when.min() + 1).item() or 0)

    @property
    def horizon(self) -> int:
        """How many months ahead can be learned and tested: a third of the history at most."""
        third = max(self.months // 3, 1)
        return min(third if third < 12 else third // 12 * 12, LONGEST_HORIZON)

    def ends_before(self, moment: datetime) -> bool:
        return self.end is not None and self.end < moment.year * 12 + moment.month - 1

    def split(self, back: int, ahead: int) -> "Split":
        """Go `back` months, keeping the network's length, and look `ahead` months from there."""
        if (back, ahead) not in self._splits:
            end = (self.end or 0) - back
            start = None if self.start is None else self.start - back
            past = Timeline(self.events.filter(pl.col("when") <= end), start, end)
            future = self.events.filter(pl.col("when").is_between(end + 1, end + ahead))
            self._splits[back, ahead] = Split(past, future, ahead)
        return self._splits[back, ahead]

    def holdout(self) -> "Split":
        """The last horizon is hidden, and the network moves back by as much."""
        return self.split(self.horizon, self.horizon)


@dataclass
class Split:
    past: Timeline
    future: pl.DataFrame
    months: int

    def describe(self) -> str:
        year, month = divmod(self.past.end or 0, 12)
        return (
            f"The network holds {self.past.network.events.height:,} events up to "
            f"{year}-{month + 1:02}. The test is on the {self.future.height:,} events of the next "
            f"{in_words(self.months)}."
        )

    def attacks(self) -> Ints:
        """How many attacks each group of the past network went on to make."""
        network = self.past.network
        groups = network.locate("group", self.future)
        return np.bincount(groups[groups >= 0], minlength=network.size("group"))


def trial(
    events: pl.DataFrame, from_year: int | None, until: int | None, years: int | None
) -> Split:
    """The network of `from_year` to `until`, and the `years` after it.

    Left open, the last horizon is hidden and the network holds the ten years before.
    """
    whole = Timeline.of(events, months=USUAL_LENGTH)
    if whole.end is None:
        raise TooLittleHistory("A test on later events needs dates, and these events have none.")
    ahead = years * 12 if years else LONGEST_HORIZON if until else whole.horizon
    back = ahead if until is None else whole.end - (until * 12 + 11)
    if not 0 < back < whole.months:
        first, last = (whole.end - whole.months + 1) // 12, whole.end // 12
        raise TooLittleHistory(
            f"These events run from {first} to {last}, which leaves none to learn from or none "
            "to test on. Change --until or --years."
        )
    split = whole.split(back, min(ahead, back))
    return replace(split, past=split.past.since(from_year))


def links_among(network: Network, kind: str, events: pl.DataFrame) -> csr_array:
    """Which of the network's groups and nodes of one class these events link."""
    groups, others = network.locate("group", events), network.locate(kind, events)
    if kind == "group":  # Two groups are linked when they are named for the same attack.
        named = [events.select(group=column) for column in ("group2", "group3")]
        second, third = (network.locate("group", column) for column in named)
        a, b = np.r_[groups, groups, second], np.r_[second, third, third]
        groups, others = np.r_[a, b], np.r_[b, a]
    both = (groups >= 0) & (others >= 0)
    shape = (network.size("group"), network.size(kind))
    return csr_array((np.ones(both.sum(), bool), (groups[both], others[both])), shape=shape)


def in_words(months: int) -> str:
    count, unit = (months // 12, "year") if months % 12 == 0 else (months, "month")
    return f"{count} {unit}{'s' * (count != 1)}"
