"""Relational Markov networks, as in Zhao, Sen and Getoor (2006).

All cliques share one table of weights, which is the same whichever way round their nodes come.
Without cliques, this is the flat maximum-entropy model.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from batch.labels.network import Beliefs, Floats, Indices, Network, among
from batch.labels.propagation import Propagation

NO_CLIQUES: Indices = np.empty((0, 2), dtype=np.intp)
MOST_STEPS = 100

# From the scores of the nodes and of the cliques, to a loss and its gradient for each.
Loss = Callable[[Floats, Floats], tuple[float, Floats, Floats]]


@dataclass(frozen=True)
class Training:
    shrinkage: float = 10  # The Gaussian prior costs this times the sum of squared weights.
    objective: Literal["pseudo-likelihood", "likelihood"] = "pseudo-likelihood"


def infer(network: Network, cliques: Indices, training: Training) -> Beliefs:
    """Learn from the labelled nodes, then label the others together, with those as evidence."""
    node_scores, clique_scores = learn(network, cliques, training)
    known = network.known
    node_scores[known] = np.where(network.labels[known], 0, -np.inf)
    if not len(cliques):
        return Beliefs(softmax(node_scores, axis=1))
    undecided = cliques[~known[cliques].all(axis=1)]
    return Propagation(undecided, network.labels.shape[1]).run(node_scores, clique_scores)


def learn(network: Network, cliques: Indices, training: Training) -> tuple[Floats, Floats]:
    """The log potentials of every node, and of a clique, at the most probable weights."""
    known, classes = network.known, network.labels.shape[1]
    features = sparse.hstack([network.features, np.ones((len(known), 1))], format="csr")
    examples = features[known]

    make_loss = likelihood if training.objective == "likelihood" else pseudo_likelihood
    loss = make_loss(network.labels[known].astype(float), among(known, cliques))
    table_shape, split = (classes,) * cliques.shape[1], features.shape[1] * classes

    def unpack(weights: Floats) -> tuple[Floats, Floats]:
        table = _symmetric(weights[split:].reshape(table_shape))
        return weights[:split].reshape(-1, classes), table

    def posterior(weights: Floats) -> tuple[float, Floats]:
        of_features, table = unpack(weights)
        value, by_node, by_table = loss(examples @ of_features, table)
        gradient = np.append(examples.T @ by_node, _symmetric(by_table))
        prior = training.shrinkage * weights
        return value + float(prior @ weights), gradient + 2 * prior

    start = np.zeros(split + classes ** cliques.shape[1])
    limits = {"maxiter": MOST_STEPS, "maxfun": 2 * MOST_STEPS}
    found = minimize(posterior, start, jac=True, method="L-BFGS-B", options=limits)
    of_features, table = unpack(found.x)
    return features @ of_features, table


def pseudo_likelihood(truth: Floats, cliques: Indices) -> Loss:
    """Predict each label from the true labels around it. It is convex, and needs no inference."""
    (nodes, classes), size = truth.shape, cliques.shape[1]
    held = truth.argmax(axis=1)[cliques]
    # For each node, how often the rest of one of its cliques holds each combination of classes.
    place_values = classes ** np.arange(size - 1)
    combinations = [np.delete(held, place, axis=1) @ place_values for place in range(size)]
    around = sparse.csr_array(
        (np.ones(cliques.size), (cliques.T.ravel(), np.concatenate(combinations))),
        shape=(nodes, classes ** (size - 1)),
    )

    def loss(node_scores: Floats, table: Floats) -> tuple[float, Floats, Floats]:
        log_beliefs = log_softmax(node_scores + around @ table.reshape(-1, classes), axis=1)
        error = np.exp(log_beliefs) - truth
        return -(log_beliefs * truth).sum(), error, (around.T @ error).reshape(table.shape)

    return loss


def likelihood(truth: Floats, cliques: Indices) -> Loss:
    """The paper's objective. Each step needs belief propagation, which dense cliques upset."""
    classes = truth.shape[1]
    observed = np.zeros((classes,) * cliques.shape[1])
    np.add.at(observed, tuple(truth.argmax(axis=1)[cliques].T), 1)

    def loss(node_scores: Floats, table: Floats) -> tuple[float, Floats, Floats]:
        propagation = Propagation(cliques, classes)
        beliefs = propagation.run(node_scores, table, tolerance=1e-3, most_rounds=40)
        expected, log_z = propagation.expectations(node_scores, table)
        value = log_z - (node_scores * truth).sum() - (table * observed).sum()
        return value, beliefs.probabilities - truth, expected - observed

    return loss


def _symmetric(table: Floats) -> Floats:
    turned = [table.transpose(order) for order in permutations(range(table.ndim))]
    return np.asarray(np.mean(turned, axis=0))
