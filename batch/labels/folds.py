"""Folds for cross-validation that are alike in their labels and in their link density."""

import numpy as np
from scipy import sparse

from batch.labels.network import Indices, adjacency

MOST_SWAPS = 300
SWAPS_TRIED = 500


def balanced_folds(strata: Indices, pairs: Indices, count: int, seed: int = 0) -> Indices:
    """Each node's fold. Every stratum is shared out evenly, and so are the links inside folds.

    Stratified sampling alone can leave one fold far denser than another. So nodes of the same
    stratum are swapped between the densest and the sparsest fold, for as long as that helps.
    """
    random = np.random.default_rng(seed)
    folds = np.empty_like(strata)
    folds[np.lexsort((random.random(len(strata)), strata))] = np.arange(len(strata)) % count
    linked = adjacency(pairs, len(strata))
    for _ in range(MOST_SWAPS):
        swap = _best_swap(folds, strata, linked, random)
        if swap is None:
            break
        folds[swap] = folds[swap[::-1]]
    return folds


def links_inside(folds: Indices, pairs: Indices) -> Indices:
    first, second = folds[pairs].T
    return np.bincount(first[first == second], minlength=folds.max() + 1)


def _best_swap(
    folds: Indices, strata: Indices, linked: sparse.csr_array, random: np.random.Generator
) -> Indices | None:
    members = np.eye(folds.max() + 1)[folds]
    links_into = linked @ members
    inside = (links_into * members).sum(axis=0) / 2
    dense, thin = inside.argmax(), inside.argmin()
    gap = inside[dense] - inside[thin]
    if gap <= 1:
        return None
    one = random.choice(np.flatnonzero(folds == dense), SWAPS_TRIED)
    other = random.choice(np.flatnonzero(folds == thin), SWAPS_TRIED)
    # A link between the two themselves would lower both folds alike, and so leave the gap.
    in_either = links_into[:, dense] + links_into[:, thin]
    gaps = np.abs(gap - in_either[one] + in_either[other])
    gaps[strata[one] != strata[other]] = np.inf
    best = gaps.argmin()
    return np.array([one[best], other[best]]) if gaps[best] < gap else None
