"""The mathematics of labelling, against brute force and other libraries."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import check_grad
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from batch.labels import cliques, markov
from batch.labels.folds import balanced_folds, links_inside
from batch.labels.network import Network
from batch.labels.propagation import Propagation
from batch.labels.surroundings import surroundings
from detectors.errors import InputError

seeds = st.integers(0, 2**32)
pairs_of_actors = st.lists(
    st.lists(st.integers(0, 6), min_size=2, max_size=2, unique=True), min_size=1, max_size=18
).map(np.array)


def tree(random, count, size):
    """Each clique shares one node with those before it, so there is no loop."""
    rows = []
    for clique in range(count):
        used = 1 + clique * (size - 1)
        rows.append(random.permutation([random.integers(used), *range(used, used + size - 1)]))
    return np.array(rows)


def enumerated(node_scores, table, members):
    nodes, classes = node_scores.shape
    states = np.array(list(product(range(classes), repeat=nodes)))
    scores = node_scores[np.arange(nodes), states].sum(axis=1)
    scores += sum(table[tuple(states[:, clique].T)] for clique in members)
    marginals = np.einsum("s,snc->nc", softmax(scores), np.eye(classes)[states])
    return marginals, logsumexp(scores)


@given(seeds, st.integers(1, 4), st.sampled_from([2, 3]), st.integers(2, 3), st.booleans())
def test_belief_propagation_is_exact_on_trees(seed, count, size, classes, with_evidence):
    random = np.random.default_rng(seed)
    members = tree(random, count, size)
    node_scores = random.normal(0, 2, (members.max() + 2, classes))  # One node stands alone.
    table = random.normal(0, 2, (classes,) * size)
    if with_evidence:
        node_scores[random.integers(len(node_scores)), 1:] = -np.inf
    propagation = Propagation(members, classes)
    beliefs = propagation.run(node_scores, table, tolerance=1e-10)
    marginals, log_z = enumerated(node_scores, table, members)
    assert beliefs.converged
    assert beliefs.probabilities == pytest.approx(marginals, abs=1e-7)
    assert propagation.expectations(node_scores, table)[1] == pytest.approx(log_z, abs=1e-7)


def test_belief_propagation_says_when_it_has_not_converged():
    all_at_odds = np.array(list(combinations(range(12), 2)))
    node_scores = np.tile([0.1, 0], (12, 1))
    beliefs = Propagation(all_at_odds, 2).run(node_scores, -8 * np.eye(2))
    assert (beliefs.converged, beliefs.rounds) == (False, 200)
    assert beliefs.probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("make_loss", [markov.pseudo_likelihood, markov.likelihood])
def test_gradients_agree_with_differences(make_loss, size):
    random = np.random.default_rng(size)
    members = tree(random, 3, size)
    truth = np.eye(3)[random.integers(3, size=members.max() + 1)]
    loss = make_loss(truth, members)

    def at(point):
        return loss(point[: truth.size].reshape(-1, 3), point[truth.size :].reshape((3,) * size))

    start = random.normal(size=truth.size + 3**size)
    assert check_grad(lambda p: at(p)[0], lambda p: np.append(*at(p)[1:]), start) < 0.01


def test_the_flat_model_is_logistic_regression_with_a_gaussian_prior():
    random = np.random.default_rng(0)
    features = random.normal(size=(90, 4))
    labels = (features[:, :3] + random.normal(size=(90, 3))).argmax(axis=1)
    network = Network(sparse.csr_array(features), np.eye(3, dtype=bool)[labels])
    found = markov.infer(network.hiding(np.arange(90) >= 60), markov.NO_CLIQUES, markov.Training())
    with_bias = np.column_stack([features, np.ones(90)])
    reference = LogisticRegression(C=1 / 20, fit_intercept=False).fit(with_bias[:60], labels[:60])
    expected = reference.predict_proba(with_bias[60:])
    assert found.probabilities[60:] == pytest.approx(expected, abs=1e-3)


@given(pairs_of_actors)
def test_cliques_agree_with_brute_force(actors):
    ends = [frozenset(pair) for pair in actors]
    dyads = [[a, b] for a, b in combinations(range(len(ends)), 2) if ends[a] & ends[b]]
    triads = [
        [a, b, c]
        for a, b, c in combinations(range(len(ends)), 3)
        if len({ends[a], ends[b], ends[c]}) == len(ends[a] | ends[b] | ends[c]) == 3
    ]
    assert cliques.dyads(actors).tolist() == dyads
    assert sorted(map(sorted, cliques.triads(actors).tolist())) == triads


def test_a_hub_costs_triads_nothing_and_is_refused_for_dyads():
    star = np.column_stack([np.zeros(5000, dtype=int), np.arange(1, 5001)])
    assert len(cliques.triads(star)) == 0
    with pytest.raises(InputError, match="too dense"):
        cliques.dyads(star)


@given(pairs_of_actors, seeds)
def test_surroundings_show_neither_a_nodes_label_nor_any_order(actors, seed):
    random, size = np.random.default_rng(seed), len(actors)
    labels = np.eye(3, dtype=bool)[random.integers(3, size=size)]
    network = Network(sparse.csr_array((size, 0)), labels, actors=actors)
    described = surroundings(network)
    assert surroundings(network.hiding(np.arange(size) == 0))[0] == pytest.approx(described[0])
    order, renamed = random.permutation(size), random.permutation(7)[actors[:, ::-1]]
    shuffled = Network(network.features, labels[order], actors=renamed[order])
    assert surroundings(shuffled) == pytest.approx(described[order])


@given(seeds, st.integers(2, 4))
def test_folds_are_alike_in_labels_and_in_links(seed, count):
    random = np.random.default_rng(seed)
    strata = random.integers(3, size=120)
    # A dense core and a thin fringe, which plain stratified folds share out unevenly.
    pairs = np.array([*combinations(range(24), 2), *((n, n + 1) for n in range(24, 119))])
    folds = balanced_folds(strata, pairs, count, seed)
    for stratum in range(3):
        assert np.ptp(np.bincount(folds[strata == stratum])) <= 1
    assert np.ptp(links_inside(folds, pairs)) <= 3
