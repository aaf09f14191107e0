"""What every labelling method takes: things with features, some with labels, and their links."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Network:
    """Each node is an event or a relation. It holds no ids, so no method can learn from them."""

    features: sparse.csr_array  # A row for each node.
    labels: Mask  # A row for each node and a column for each class; all false if unknown.
    # Events only: for each kind of link, such as "loc", the linked pairs of nodes.
    links: dict[str, Indices] = field(default_factory=dict)
    # Relations only: the two actors of each node.
    actors: Indices | None = None
    multi_label: bool = False

    @property
    def known(self) -> Mask:
        return np.asarray(self.labels.any(axis=1))

    def hiding(self, hidden: Mask) -> Self:
        return replace(self, labels=self.labels & ~hidden[:, None])

    def one_against_the_rest(self, label: int) -> Self:
        """Two classes: has that label, and has not."""
        has = self.labels[:, label]
        return replace(self, labels=np.column_stack([has, self.known & ~has]), multi_label=False)


@dataclass(frozen=True)
class Beliefs:
    probabilities: Floats  # A row for each node and a column for each class.
    converged: bool | None = None  # None where the method propagates nothing.
    rounds: int = 0


def adjacency(pairs: Indices, size: int) -> sparse.csr_array:
    one_way = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(size, size))
    return one_way + one_way.T


def sum_by(groups: Indices, rows: Floats, size: int) -> Floats:
    """Add each row to that row of a table of zeros which its group names."""
    return np.stack([np.bincount(groups, column, size) for column in rows.T], axis=1, dtype=float)


def among(kept: Mask, cliques: Indices) -> Indices:
    """The cliques that lie wholly among the kept nodes, with those numbered afresh."""
    return np.cumsum(kept)[cliques[kept[cliques].all(axis=1)]] - 1
