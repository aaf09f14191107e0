"""Loopy belief propagation (sum-product), on cliques that share one potential."""

import numpy as np
from scipy.special import logsumexp, softmax

from batch.labels.network import Beliefs, Floats, Indices

DAMPING = 0.5  # The share of each old message that is kept. It calms short loops.
TOLERANCE = 1e-4
MOST_ROUNDS = 200
_TINY = 1e-300


class Propagation:
    """Messages from cliques to their nodes.

    `cliques` has a row of nodes for each clique. Arrays are laid out as (place in the clique,
    class, clique), so that each step is one operation on long rows.
    """

    def __init__(self, cliques: Indices, classes: int) -> None:
        self._members = np.ascontiguousarray(cliques.T)
        self._log_messages = np.zeros((cliques.shape[1], classes, len(cliques)))

    def run(
        self,
        node_scores: Floats,
        clique_scores: Floats,
        tolerance: float = TOLERANCE,
        most_rounds: int = MOST_ROUNDS,
    ) -> Beliefs:
        """Scores are log potentials. `clique_scores` has an axis for each place in a clique.

        A node's score of minus infinity rules that class out, which is how evidence enters.
        """
        potential = np.exp(clique_scores - clique_scores.max())
        change, rounds = np.inf, 0
        while change >= tolerance and rounds < most_rounds:
            step = self._to_nodes(self._to_cliques(node_scores), potential) - self._log_messages
            self._log_messages += (1 - DAMPING) * step
            change, rounds = np.abs(step).max(initial=0), rounds + 1
        return Beliefs(
            softmax(self._totals(node_scores), axis=0).T, bool(change < tolerance), rounds
        )

    def expectations(self, node_scores: Floats, clique_scores: Floats) -> tuple[Floats, float]:
        """After a run: how many cliques should hold each combination of classes, and log Z.

        Both are Bethe's estimates, which are exact where the cliques form no loop.
        """
        incoming, peak = self._to_cliques(node_scores), clique_scores.max()
        table = np.exp(clique_scores - peak).reshape(len(clique_scores), -1)
        first, others = incoming[0], _joint(list(incoming[1:]))
        of_cliques = (first * (table @ others)).sum(axis=0) + _TINY
        counts = table * ((first / of_cliques) @ others.T)
        of_edges = (incoming * np.exp(self._log_messages)).sum(axis=1)
        of_nodes = logsumexp(self._totals(node_scores), axis=0)
        log_z = (np.log(of_cliques) + peak).sum() + of_nodes.sum() - np.log(of_edges).sum()
        return counts.reshape(clique_scores.shape), float(log_z)

    def _totals(self, node_scores: Floats) -> Floats:
        nodes, totals = self._members.ravel(), node_scores.T.copy()
        for label, total in enumerate(totals):
            total += np.bincount(nodes, self._log_messages[:, label].ravel(), len(total))
        return totals

    def _to_cliques(self, node_scores: Floats) -> Floats:
        """What each node believes, leaving out what the clique itself told it."""
        totals = self._totals(node_scores)
        gathered = np.stack([totals.take(nodes, axis=1) for nodes in self._members])
        messages: Floats = softmax(gathered - self._log_messages, axis=1)
        return messages

    def _to_nodes(self, incoming: Floats, potential: Floats) -> Floats:
        messages = np.empty_like(incoming)
        for place in range(len(incoming)):
            table = np.moveaxis(potential, place, 0).reshape(len(potential), -1)
            messages[place] = table @ _joint([*incoming[:place], *incoming[place + 1 :]])
        messages += _TINY
        return np.asarray(np.log(messages / messages.sum(axis=1, keepdims=True)))


def _joint(messages: list[Floats]) -> Floats:
    """For each clique, the product of these messages for every combination of classes."""
    joint = messages[0]
    for message in messages[1:]:
        joint = (joint[:, None] * message).reshape(len(joint) * len(message), message.shape[1])
    return joint
