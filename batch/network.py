"""The attack network: a node for each value of ten fields, joined where they share an event."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from batch.history import known_group

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Each class of node, and the event field that it is read from.
FIELDS = {
    "group": "group",
    "country": "country",
    "region": "region",
    "province": "province",
    "city": "city",
    "attack_type": "attack_type",
    "target": "target_type",
    "target_subtype": "target_subtype",
    "weapon_type": "weapon_type",
    "weapon_subtype": "weapon_subtype",
}
WITHIN_A_COUNTRY = ("province", "city")  # Tripoli in Libya is not Tripoli in Lebanon.

# Months since the year 0. An unknown month counts as January, which is never too late.
MONTH = pl.col("year") * 12 + pl.col("month").fill_null(1) - 1


def known_values(events: pl.DataFrame) -> pl.DataFrame:
    """The events with a column for each class of node, null where the value is not known."""
    known = {
        kind: ~pl.col(field).str.strip_chars().str.to_lowercase().is_in(["", "unknown"])
        for kind, field in FIELDS.items()
    } | {"group": known_group("group")}
    values = [
        pl.when(known[kind]).then(pl.col(field)).alias(kind) for kind, field in FIELDS.items()
    ]
    return events.select(*values, "group2", "group3", "lat", "lon", when=MONTH)


class Network:
    """Built from rows of `known_values`. The nodes of one class have consecutive numbers."""

    def __init__(self, events: pl.DataFrame) -> None:
        self.events = events
        self.span: dict[str, slice] = {}
        self.codes: dict[str, Ints] = {}  # Each event's node, counted within its class; or -1.
        classes, start = [], 0
        for kind in FIELDS:
            values = _values(events, kind)
            nodes = values.drop_nulls("name").unique().sort(values.columns)
            self.codes[kind] = _positions(values, nodes)
            self.span[kind] = slice(start, start + nodes.height)
            classes.append(nodes.with_columns(kind=pl.lit(kind)))
            start += nodes.height
        self.nodes = pl.concat(classes, how="diagonal").select("kind", "name", "country")
        # Years before the newest event. An undated event counts as old as the oldest.
        when = pl.col("when")
        age = (when.max() - when.fill_null(when.min())).fill_null(0) / 12
        self.age: Floats = events.select(age).to_series().to_numpy()

    def size(self, kind: str) -> int:
        return int(self.span[kind].stop - self.span[kind].start)

    def nodes_of(self, kind: str) -> pl.DataFrame:
        return self.nodes[self.span[kind]]

    @cached_property
    def _incidence(self) -> csr_array:
        """Events by nodes."""
        codes = np.column_stack(list(self.codes.values()))
        present = codes >= 0
        nodes = (codes + [span.start for span in self.span.values()])[present]
        starts = np.concatenate([[0], present.sum(axis=1).cumsum()])
        shape = (self.events.height, self.nodes.height)
        return csr_array((np.ones(len(nodes)), nodes, starts), shape=shape)

    def totals(self, kind: str, weights: Floats) -> Floats:
        """For each node of one class, the total weight of its events."""
        return np.bincount(self.codes[kind] + 1, weights, self.size(kind) + 1)[1:].astype(float)

    def cross(self, rows: str, columns: str, weights: Floats) -> csr_array:
        """The part of `edges` that joins two classes."""
        a, b = self.codes[rows], self.codes[columns]
        both = (a >= 0) & (b >= 0)
        shape = (self.size(rows), self.size(columns))
        return csr_array((weights[both], (a[both], b[both])), shape=shape)

    def decayed(self, half_life: float) -> Floats:
        """A weight for each event that halves every so many years."""
        return np.asarray(0.5 ** (self.age / half_life))

    def locate(self, kind: str, events: pl.DataFrame) -> Ints:
        """The `codes` of other events: -1 where they name a node that is not here."""
        return _positions(_values(events, kind), self.nodes_of(kind))

    def edges(self, weights: Floats) -> csr_array:
        """For each two nodes, the total weight of the events that they share."""
        shared = csr_array(self._incidence.T) @ csr_array(self._incidence * weights[:, None])
        shared.setdiag(0)
        shared.eliminate_zeros()
        return shared

    @cached_property
    def adjacency(self) -> csr_array:
        """For each two nodes, the number of events that they share."""
        return self.edges(np.ones(self.events.height))

    @cached_property
    def neighbours(self) -> csr_array:
        """One where two nodes share an event."""
        return self.adjacency.sign()


def inverse(values: Floats) -> Floats:
    """One over each value, and zero for zero."""
    return np.divide(1.0, values, out=np.zeros(values.shape), where=values != 0)


def shares(counts: csr_array) -> csr_array:
    """Each row divided by its total."""
    return csr_array(counts * inverse(counts.sum(axis=1))[:, None])


def _values(events: pl.DataFrame, kind: str) -> pl.DataFrame:
    return events.select(*["country"] * (kind in WITHIN_A_COUNTRY), name=pl.col(kind))


def _positions(values: pl.DataFrame, nodes: pl.DataFrame) -> Ints:
    numbered = nodes.select(values.columns).with_row_index("code")
    found = values.join(numbered, values.columns, "left", nulls_equal=True, maintain_order="left")
    return found["code"].cast(pl.Int64).fill_null(-1).to_numpy()
