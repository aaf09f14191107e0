"""Fit the method of Sarker et al. (2020): three keyword weights, into an SVM or KNN."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import ShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from detectors.classify.methods import LABELS, MOST_MATCHES, NEIGHBOURS

_ITERATIONS = 5  # The paper averages the accuracy of five random splits at each ratio.
_SHAPE = (MOST_MATCHES + 1,) * 3
_GRID = np.indices(_SHAPE).reshape(3, -1).T

Integers = NDArray[np.int64]


class PaperFit(NamedTuple):
    ratio: float
    svm: NDArray[np.float32]
    knn: NDArray[np.float32]


def ternary_search(value: Callable[[float], float], tolerance: float = 0.001) -> float:
    """Find where a function with one peak is greatest, between 0 and 1. Ties go to the left."""
    low, high = 0.0, 1.0
    while high - low > tolerance:
        third = (high - low) / 3
        if value(low + third) < value(high - third):
            low += third
        else:
            high -= third
    return (low + high) / 2


def fit_paper(counts: Integers, labels: Integers, span_minutes: float) -> PaperFit:
    """A weight is span x ratio x matches. `labels` index LABELS."""
    cells = np.ravel_multi_index(tuple(counts.T), _SHAPE)
    splits = list(ShuffleSplit(_ITERATIONS, test_size=0.25, random_state=0).split(cells))

    def accuracy(ratio: float) -> float:
        right = [
            _svm_labels(cells[train], labels[train], span_minutes * ratio)[cells[test]]
            == labels[test]
            for train, test in splits
        ]
        return float(np.mean(right))

    ratio = ternary_search(accuracy)
    unit = span_minutes * ratio
    svm = _with_observed_shares(_svm_labels(cells, labels, unit), cells, labels)
    neighbours = KNeighborsClassifier(min(NEIGHBOURS, len(labels)))
    # Many points coincide, and ties go to the earliest, so their order must tell nothing.
    order = np.random.default_rng(0).permutation(len(labels))
    neighbours.fit(counts[order] * unit, labels[order])
    knn = np.zeros_like(svm)
    knn[:, neighbours.classes_] = neighbours.predict_proba(_GRID * unit)
    return PaperFit(ratio, svm.reshape(*_SHAPE, -1), knn.reshape(*_SHAPE, -1))


def _svm_labels(cells: Integers, labels: Integers, unit: float) -> Integers:
    """Fit on the distinct points, weighted by their number, and label every cell of the grid."""
    if labels.min() == labels.max():
        return np.full(len(_GRID), labels[0])
    points, repeats = np.unique(cells * len(LABELS) + labels, return_counts=True)
    cell, label = np.divmod(points, len(LABELS))
    # With a fixed kernel width, the ratio decides how far one point's influence reaches.
    svm = SVC(gamma=1 / 3).fit(_GRID[cell] * unit, label, sample_weight=repeats)
    return np.asarray(svm.predict(_GRID * unit))


def _with_observed_shares(
    predicted: Integers, cells: Integers, labels: Integers
) -> NDArray[np.float32]:
    """Give each cell the shares of true labels among the examples that the SVM labels alike."""
    seen = np.eye(len(LABELS), dtype=np.float32)
    np.add.at(seen, (predicted[cells], labels), 1)
    return np.asarray((seen / seen.sum(axis=1, keepdims=True))[predicted])
