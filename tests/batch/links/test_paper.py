"""The paper's methods, against NetworkX and against its formulas written out."""

from math import log

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from batch.links.backtest import auc, average_precision, precision_at_hits, top_hits
from batch.links.proximity import Proximity
from batch.network import FIELDS, Network, known_values
from batch.rank.pagerank import PAPER_METHODS, importance, pagerank
from detectors.event_table import to_table
from detectors.events import Event
from tests.batch.links.invented import history, scraps


def network_of(events):
    return Network(known_values(to_table(events)))


def their_pagerank(graph, priority=None):
    jumps = None if priority is None else dict(enumerate(priority))
    ranks = nx.pagerank(graph, personalization=jumps, tol=1e-13, max_iter=1000)
    return [ranks[node] for node in range(len(graph))]


def pairs_of(network, kind):
    nodes = range(network.nodes.height)
    return [(a, b) for a in nodes[network.span["group"]] for b in nodes[network.span[kind]]]


def scores_of(network, kind, measure, weights=None):
    return Proximity(network, kind, measure, weights).scores(np.arange(network.size("group")))


@given(st.integers(1, 40), st.floats(0, 0.5), st.integers(0, 999), st.booleans())
def test_pagerank_agrees_with_networkx_on_random_graphs(size, density, seed, personalized):
    graph, random = nx.gnp_random_graph(size, density, seed), np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {edge: random.integers(1, 9) for edge in graph.edges}, "weight")
    priority = random.random(size) if personalized else None
    ours = pagerank(nx.to_scipy_sparse_array(graph), priority)
    assert ours == pytest.approx(their_pagerank(graph, priority), abs=1e-8)


@given(scraps, st.sampled_from(["country", "city", "target", "group"]))
def test_unweighted_scores_agree_with_networkx_on_random_networks(events, kind):
    network = network_of(events)
    pairs = pairs_of(network, kind)
    assume(pairs)
    graph = nx.from_scipy_sparse_array(network.adjacency)
    apart = [a != b for a, b in pairs]
    pairs = [(a, b) for a, b in pairs if a != b]
    theirs = {
        "cn": [(a, b, len(nx.common_neighbors(graph, a, b))) for a, b in pairs],
        "jc": nx.jaccard_coefficient(graph, pairs),
        "aa": nx.adamic_adar_index(graph, pairs),
        "ra": nx.resource_allocation_index(graph, pairs),
    }
    for measure, expected in theirs.items():
        ours = scores_of(network, kind, measure).ravel()[apart]
        assert ours == pytest.approx([score for *_, score in expected])


def test_weighted_scores_follow_the_printed_formulas():
    network = network_of(history(60))
    graph, weight = nx.from_scipy_sparse_array(network.adjacency), importance(network, "recy")
    kinds = network.nodes["kind"].to_list()

    def total(nodes, kind=None):
        return sum(weight[node] for node in nodes if kind in (None, kinds[node]))

    def by_hand(a, b):
        both, either = set(graph[a]) & set(graph[b]), set(graph[a]) | set(graph[b])
        return [
            total(both),
            sum(total(both, kind) / (total(either, kind) or 1) for kind in FIELDS),
            sum(weight[z] / log(1 + total(graph[z])) for z in both),
            sum(weight[z] / total(graph[z]) for z in both),
        ]

    expected = np.array([by_hand(*pair) for pair in pairs_of(network, "country")]).T
    for measure, scores in zip(("cn", "jc", "aa", "ra"), expected, strict=True):
        assert scores_of(network, "country", measure, weight).ravel() == pytest.approx(scores)


# Two groups, and Peru. The Heron attacked twice, three years ago; the Kite once, this year.
THEN_AND_NOW = [
    Event("1", 2006, group="Heron", country="Peru"),
    Event("2", 2006, group="Heron", country="Peru"),
    Event("3", 2009, group="Kite", country="Peru"),
]


@pytest.mark.parametrize(
    ("method", "frequency"),
    [("freq", [2, 1, 3]), ("recy", [0, 1, 1]), ("act", [2 * 0.8**4, 0.8, 2 * 0.8**4 + 0.8])],
)
def test_vector_personalizations_are_smoothed_frequencies(method, frequency):
    network = network_of(THEN_AND_NOW)
    expected = their_pagerank(nx.from_scipy_sparse_array(network.adjacency), np.add(frequency, 1))
    assert importance(network, method) == pytest.approx(expected)


def test_rel_mixes_in_a_walk_on_the_decayed_network():
    def walk(heron, kite):
        return np.array([[0, 0, 1], [0, 0, 1], [heron / (heron + kite), kite / (heron + kite), 0]])

    steps = 0.85 * walk(2, 1) + 0.135 * walk(2 * 0.8**4, 0.8) + 0.015 / 3
    settled = np.linalg.matrix_power(steps, 5000)[0]
    assert importance(network_of(THEN_AND_NOW), "rel") == pytest.approx(settled)


def test_co_lifts_what_the_news_names_but_only_along_recorded_edges():
    network = network_of(THEN_AND_NOW)
    silent = importance(network, "co")
    assert importance(network, "co", [("Kite", "Peru", 9)])[1] > silent[1]
    stray = [("Heron", "Kite", 9), ("Kite", "Mars", 9)]
    assert importance(network, "co", stray) == pytest.approx(silent)


def test_the_default_ranks_the_present_above_the_past():
    heron, kite, _ = importance(network_of(THEN_AND_NOW), "default")
    assert kite > heron


@given(scraps, st.sampled_from(["default", *PAPER_METHODS]))
def test_ranks_are_a_distribution(events, method):
    network = network_of(events)
    assume(network.nodes.height)
    scores = importance(network, method)
    assert scores.min() > 0
    assert scores.sum() == pytest.approx(1)


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), min_size=2))
def test_auc_and_precision_agree_with_scikit_learn_despite_ties(cases):
    scores, truth = map(np.array, zip(*cases, strict=True))
    assume(truth.any() and not truth.all())
    assert auc(scores, truth) == pytest.approx(roc_auc_score(truth, scores))
    assert average_precision(scores, truth) == pytest.approx(average_precision_score(truth, scores))


def test_ap_at_k_averages_over_the_hits_in_the_top_k():
    hits = top_hits(np.array([[1, 9], [7, 8]]), np.array([[True, True], [True, False]]), 3)
    assert hits.tolist() == [True, False, True]
    assert precision_at_hits(hits) == pytest.approx((1 + 2 / 3) / 2)
    assert precision_at_hits(np.zeros(3, bool)) == 0
