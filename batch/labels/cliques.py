"""The cliques of the link graph, in which each relation between two actors is a node."""

import numpy as np
import polars as pl

from batch.labels.network import Indices
from detectors.errors import InputError

MOST_PAIRS = 5_000_000


def dyads(actors: Indices) -> Indices:
    """Every two relations that have an actor in common."""
    ends = pl.DataFrame({"actor": actors.ravel(), "node": np.arange(actors.size) // 2})
    return _as_cliques(_meeting(ends).select("node", "node_right").unique())


def triads(actors: Indices) -> Indices:
    """Every three relations that close a triangle of actors."""
    # Each relation hangs from the less connected of its actors. So a hub's many relations are
    # never paired with one another, and each triangle is met once.
    rank = np.argsort(np.argsort(np.bincount(actors.ravel()), kind="stable"))
    lesser, greater = np.sort(rank[actors], axis=1).T
    relations = pl.DataFrame({"actor": lesser, "other": greater, "node": np.arange(len(actors))})
    corners = _meeting(relations).select(
        "node",
        "node_right",
        actor=pl.min_horizontal("other", "other_right"),
        other=pl.max_horizontal("other", "other_right"),
    )
    closed = corners.join(relations.rename({"node": "third"}), on=["actor", "other"])
    return _as_cliques(closed.select("node", "node_right", "third"))


def _meeting(relations: pl.DataFrame) -> pl.DataFrame:
    """Each two rows with the same actor, once."""
    degrees = np.bincount(relations["actor"].to_numpy())
    if (pairs := (degrees * (degrees - 1) // 2).sum()) > MOST_PAIRS:
        raise InputError(
            f"The network is too dense for this method: {pairs:,} pairs of relations meet at an "
            f"actor, and the limit is {MOST_PAIRS:,}. Try another --method, or part of the network."
        )
    return relations.join(relations, on="actor").filter(pl.col("node") < pl.col("node_right"))


def _as_cliques(table: pl.DataFrame) -> Indices:
    return table.sort(pl.all()).to_numpy().astype(np.intp)
