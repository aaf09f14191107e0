"""Describe each node by the known labels around it, and never by its own.

So a labelled node looks just as it would if its label were hidden, and is a fair example.
"""

import numpy as np

from batch.labels.cliques import triads
from batch.labels.network import Floats, Indices, Network, adjacency, sum_by


def surroundings(network: Network) -> Floats:
    """A row for each node."""
    labels = network.labels.astype(float)
    columns = [np.empty((len(labels), 0))]
    columns += [_shares(adjacency(pairs, len(labels)) @ labels) for pairs in network.links.values()]
    if network.actors is not None:
        triangles = triads(network.actors)
        columns += _at_the_actors(network.actors, labels)
        columns += _in_triangles(triangles, labels)
        columns += _shape(network.actors, triangles)
    return np.column_stack(columns)


def _at_the_actors(actors: Indices, labels: Floats) -> list[Floats]:
    """The labels of each actor's other relations, and of others between the same two."""
    by_actor = sum_by(actors.T.ravel(), np.vstack([labels, labels]), actors.max() + 1)
    ends = by_actor[actors.T] - labels
    pair = np.unique(np.sort(actors, axis=1), axis=0, return_inverse=True)[1].ravel()
    between_them = sum_by(pair, labels, len(pair))[pair] - labels
    # Sorting the two ends makes it not matter which actor was written first.
    return [*np.sort(np.log1p(ends), axis=0), *np.sort(_shares(ends), axis=0), between_them]


def _in_triangles(triangles: Indices, labels: Floats) -> list[Floats]:
    """How often both other sides of a triangle have a label, and how often either has."""
    both, either = np.zeros_like(labels), np.zeros_like(labels)
    for turn in range(3):
        node, second, third = np.roll(triangles, turn, axis=1).T
        both += sum_by(node, labels[second] * labels[third], len(labels))
        either += sum_by(node, labels[second] + labels[third], len(labels))
    return [np.log1p(both), np.log1p(either), _shares(both), _shares(either)]


def _shape(actors: Indices, triangles: Indices) -> list[Floats]:
    """How connected the two actors are, and how far their circles overlap."""
    lesser, greater = np.sort(np.bincount(actors.ravel())[actors], axis=1).T
    shared = np.minimum(np.bincount(triangles.ravel(), minlength=len(actors)), lesser - 1)
    overlap = [shared / lesser, shared / (lesser + greater - 1 - shared)]
    return [np.log(lesser), np.log(greater), np.log1p(shared), *overlap]


def _shares(counts: Floats) -> Floats:
    # The 1 keeps a single neighbour from looking as sure as twenty that agree.
    return np.asarray(counts / (counts.sum(axis=-1, keepdims=True) + 1))
