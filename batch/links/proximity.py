"""Common neighbours, Jaccard, Adamic-Adar and resource allocation, weighted and unweighted."""

from functools import reduce

import numpy as np
from scipy.sparse import csr_array

from batch.network import Floats, Ints, Network, inverse

MEASURES = ("cn", "jc", "aa", "ra")


class Proximity:
    """One measure between groups and the nodes of one class.

    With no `importance` it is the textbook measure. With it, a common neighbour counts for its
    importance, and its degree is the total importance of its own neighbours, of every class.
    """

    def __init__(
        self, network: Network, kind: str, measure: str, importance: Floats | None = None
    ) -> None:
        self._groups = network.neighbours[network.span["group"]]
        self._jaccard = measure == "jc"
        self._worth = _worth(network.neighbours, measure, importance)
        others = network.neighbours[network.span[kind]]
        # The weighted Jaccard coefficient is a sum of one ratio for each class of neighbour.
        by_class = self._jaccard and importance is not None
        spans = network.span.values() if by_class else [slice(None)]
        self._parts: list[tuple[slice, csr_array]] = [(span, others[:, span]) for span in spans]

    def scores(self, groups: Ints) -> Floats:
        """A row for each of these groups, and a column for each node of the class."""
        ours = self._groups[groups].toarray() * self._worth
        parts = (self._part(ours[:, span], span, theirs) for span, theirs in self._parts)
        return reduce(np.add, parts)

    def _part(self, ours: Floats, span: slice, theirs: csr_array) -> Floats:
        common: Floats = np.ascontiguousarray((theirs @ ours.T).T)
        if not self._jaccard:
            return common
        either = ours.sum(axis=1)[:, None] + theirs @ self._worth[span] - common
        return common * inverse(either)


def _worth(neighbours: csr_array, measure: str, importance: Floats | None) -> Floats:
    """What each node adds to the score of a pair that shares it."""
    weight = np.ones(neighbours.shape[0]) if importance is None else importance
    degree = neighbours @ weight
    if measure == "ra":
        return weight * inverse(degree)
    if measure == "aa":
        logarithm = np.log(np.maximum(degree, 1)) if importance is None else np.log1p(degree)
        return weight * inverse(logarithm)
    return weight
