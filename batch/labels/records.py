"""The task of finding the attack type of GTD-style event records."""

import numpy as np
import polars as pl

from batch.history import known_group
from batch.labels.features import encode
from batch.labels.network import Indices, Network
from batch.labels.task import Task, label_matrix, recorded

# Linking every two attacks in a city, as the paper does, gives Baghdad alone 19 million links.
NEIGHBOURS_EACH_WAY = 5
MOST_EXAMPLES = 25_000

_TEXT = (
    *("region", "country", "group", "summary", "weapon_type", "weapon_subtype"),
    *("target_type", "target_subtype"),
)
_NUMBERS = (
    *("year", "killed", "wounded", "attackers_killed", "damage"),
    *("suicide", "success", "extended", "multiple", "outside_war_law"),
)


def record_task(events: pl.DataFrame) -> Task:
    labelled = events.with_columns(label=recorded(pl.col("attack_type")))
    # Whatever order the events came in, the same ones are sampled and linked.
    shuffled = labelled.sort("id").sample(fraction=1, shuffle=True, seed=0)
    nodes = _thinned(shuffled).sort("year", "month", "day", maintain_order=True)
    given = labelled.select("id", "label")
    classes, labels = label_matrix(given, nodes["id"])
    placed = nodes.with_row_index("node").filter(recorded(pl.col("city")).is_not_null())
    links = {
        "loc": _neighbours(placed, "country", "city"),
        "loc+org": _neighbours(placed.filter(known_group("group")), "country", "city", "group"),
    }
    network = Network(encode(_described(nodes), nodes.height), labels, links)
    return Task(given, nodes["id"], classes, network)


def _thinned(events: pl.DataFrame) -> pl.DataFrame:
    """Every event without a type, and a bounded number of examples.

    The weapon types take turns. Events that lack a type mostly lack a weapon too, and examples
    of that kind are scarce, while the ten-thousandth bombing teaches nothing.
    """
    turn = pl.int_range(pl.len()).over("weapon_type")
    examples = events.drop_nulls("label").sort(turn, maintain_order=True).head(MOST_EXAMPLES)
    return pl.concat([examples, events.filter(pl.col("label").is_null())])


def _described(events: pl.DataFrame) -> pl.DataFrame:
    # Having no victims, or no count of them, says more than the count's size does.
    tolls = {
        f"any_{toll}": (pl.col(toll) > 0).cast(pl.String).fill_null("unknown")
        for toll in ("killed", "wounded")
    }
    return events.select(*_TEXT, pl.col(_NUMBERS).cast(pl.Int32), **tolls)


def _neighbours(in_time_order: pl.DataFrame, *shared: str) -> Indices:
    """Link each event to the next few that are the same in these columns."""
    key = [pl.col(name).str.to_lowercase() for name in shared]
    node = pl.col("node").cast(pl.Int64)
    steps = [
        in_time_order.select(node, later=node.shift(-step).over(key)).drop_nulls()
        for step in range(1, NEIGHBOURS_EACH_WAY + 1)
    ]
    return pl.concat(steps).to_numpy().astype(np.intp)
