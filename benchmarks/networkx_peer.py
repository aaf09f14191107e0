"""PageRank and the unweighted link scores beside NetworkX's: the same answers, and how much sooner.

    python benchmarks/networkx_peer.py EVENTS

Each side starts from its own finished graph of all the events. The scores are those of every
group with every country.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np

from batch.links.blocks import blocks
from batch.links.proximity import MEASURES, Proximity
from batch.network import Floats, Network, known_values
from batch.rank.pagerank import DAMPING, TOLERANCE, pagerank
from tocsin.inputs import events_in

LEAST_SPEEDUP = 10
MOST_DIFFERENCE = 1e-8
REPEATS = 3


def their_pagerank(graph: "nx.Graph[int]") -> Floats:
    # NetworkX multiplies its tolerance by the number of nodes.
    ranks = nx.pagerank(graph, DAMPING, tol=TOLERANCE / len(graph), max_iter=1000)
    return np.array([ranks[node] for node in range(len(graph))])


def their_scores(graph: "nx.Graph[int]", measure: str, pairs: list[tuple[int, int]]) -> Floats:
    if measure == "cn":
        return np.array([len(nx.common_neighbors(graph, *pair)) for pair in pairs], float)
    index = {
        "jc": nx.jaccard_coefficient,
        "aa": nx.adamic_adar_index,
        "ra": nx.resource_allocation_index,
    }[measure]
    return np.array([score for *_, score in index(graph, pairs)])


def our_scores(network: Network, measure: str) -> Floats:
    proximity = Proximity(network, "country", measure)
    groups = np.arange(network.size("group"))
    return np.vstack([proximity.scores(part) for part in blocks(network, groups)]).ravel()


def fastest(work: Callable[[], Floats]) -> tuple[float, Floats]:
    seconds = []
    for _ in range(REPEATS):
        began = time.process_time()
        answer = work()
        seconds.append(time.process_time() - began)
    return min(seconds), answer


def race(name: str, ours: Callable[[], Floats], theirs: Callable[[], Floats]) -> bool:
    (our_time, our_answer), (their_time, their_answer) = fastest(ours), fastest(theirs)
    speedup, difference = their_time / our_time, np.abs(our_answer - their_answer).max()
    met = bool(speedup >= LEAST_SPEEDUP and difference <= MOST_DIFFERENCE)
    print(
        f"{name:9} Tocsin {our_time:6.3f} s  NetworkX {their_time:7.3f} s  "
        f"{speedup:5.1f}x (target {LEAST_SPEEDUP}x)  "
        f"differ by {difference:.0e} (target {MOST_DIFFERENCE:.0e})  {'' if met else 'MISSED'}"
    )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description="Race NetworkX on an event file, in CPU time.")
    parser.add_argument("events", type=Path)
    network = Network(known_values(events_in(parser.parse_args().events, None)))
    graph = nx.from_scipy_sparse_array(network.adjacency)
    nodes = range(network.nodes.height)
    pairs = list(product(nodes[network.span["group"]], nodes[network.span["country"]]))
    print(f"{len(graph):,} nodes, {graph.number_of_edges():,} edges, {len(pairs):,} pairs")
    met = [race("PageRank", partial(pagerank, network.adjacency), partial(their_pagerank, graph))]
    for measure in MEASURES:
        ours = partial(our_scores, network, measure)
        met.append(race(measure.upper(), ours, partial(their_scores, graph, measure, pairs)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
