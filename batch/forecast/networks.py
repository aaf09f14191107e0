"""Measures of an undirected network, and the quarterly networks that a group's events make."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

import numpy as np
import polars as pl

from batch.forecast.activity import Activity
from batch.forecast.wavelet import Floats
from detectors.errors import InputError

MEASURES = (
    "node count",
    "component size",
    "clustering coefficient",
    "clique count",
    "tie count",
    "density",
    "component count",
    "largest component",
    "highest degree",
)
PAPER_MEASURES = MEASURES[:4]  # The four that the paper's selection gave on its own data.
MOST_NODES = 20_000
MOST_CLIQUE_STEPS = 2_000_000  # Cliques can be exponentially many.

# A set of nodes is an integer with a bit for each; a network lists each node's neighbours.
Network = list[int]


def measure(ties: Iterable[tuple[Hashable, Hashable]]) -> list[float]:
    """The MEASURES, in order. A tie from a node to itself only adds the node."""
    network = _network(ties)
    nodes = len(network)
    if not nodes:
        return [0.0] * len(MEASURES)
    degrees = [neighbours.bit_count() for neighbours in network]
    components = list(_component_sizes(network))
    cliques = _count_cliques(network)
    return [
        nodes,
        nodes / len(components),
        sum(_clustering(network, neighbours) for neighbours in network) / nodes,
        cliques,
        sum(degrees) / 2,
        sum(degrees) / max(nodes * (nodes - 1), 1),
        len(components),
        max(components),
        max(degrees),
    ]


def event_measures(activity: Activity, rows: Iterable[int], span: range) -> dict[int, Floats]:
    """For each group, (measure, quarter), zero outside `span`.

    Events name no members, so the network is of operations: an attack ties together its place,
    its type of target and its type of weapon.
    """
    series: dict[int, Floats] = {row: np.zeros((len(MEASURES), activity.now + 1)) for row in rows}
    # An unknown detail is a node too, so that every attack leaves a mark.
    place = pl.concat_str("country", "city", separator="\n", ignore_nulls=True)
    details = {"place": place, "target": pl.col("target_type"), "weapon": pl.col("weapon_type")}
    nodes = {kind: pl.lit(f"{kind} ") + name.fill_null("") for kind, name in details.items()}
    quarters = (
        activity.attacks.filter(pl.col("row").is_in(list(series)), pl.col("at").is_in(list(span)))
        .select("row", "at", **nodes)
        .unique(maintain_order=True)
        .group_by("row", "at")
        .agg(*details)
    )
    for row, at, *columns in quarters.iter_rows():
        attacks = zip(*columns, strict=True)
        series[row][:, at] = measure(tie for ends in attacks for tie in combinations(ends, 2))
    return series


def _network(ties: Iterable[tuple[Hashable, Hashable]]) -> Network:
    numbers: dict[Hashable, int] = {}
    pairs = [[numbers.setdefault(end, len(numbers)) for end in tie] for tie in ties]
    if len(numbers) > MOST_NODES:
        raise InputError(
            f"A quarter's network has {len(numbers):,} nodes; the limit is {MOST_NODES:,}."
        )
    network = [0] * len(numbers)
    for one, other in pairs:
        if one != other:
            network[one] |= 1 << other
            network[other] |= 1 << one
    return network


def _members(nodes: int) -> Iterator[int]:
    while nodes:
        node = nodes.bit_length() - 1
        nodes ^= 1 << node
        yield node


def _component_sizes(network: Network) -> Iterator[int]:
    unseen = (1 << len(network)) - 1
    while unseen:
        size, frontier = 0, 1 << (unseen.bit_length() - 1)
        while frontier:
            size += frontier.bit_count()
            unseen ^= frontier
            reached = 0
            for node in _members(frontier):
                reached |= network[node]
            frontier = reached & unseen
        yield size


def _clustering(network: Network, neighbours: int) -> float:
    degree = neighbours.bit_count()
    closed = sum((network[node] & neighbours).bit_count() for node in _members(neighbours))
    return closed / max(degree * (degree - 1), 1)


def _count_cliques(network: Network) -> int:
    """Maximal cliques of three or more, by Bron and Kerbosch's search with a pivot."""
    count = steps = 0
    stack = [(0, (1 << len(network)) - 1, 0)]
    while stack:
        size, candidates, tried = stack.pop()
        if not candidates:
            count += size >= 3 and not tried
            continue
        steps += (candidates | tried).bit_count()
        if steps > MOST_CLIQUE_STEPS:
            raise InputError("A quarter's network has too many cliques to count. Split its group.")
        options = [network[node] & candidates for node in _members(candidates | tried)]
        for node in _members(candidates & ~max(options, key=int.bit_count)):
            stack.append((size + 1, candidates & network[node], tried & network[node]))
            candidates ^= 1 << node
            tried |= 1 << node
    return count
