"""The four ways from a passage to a verdict: SVM or KNN, on rich features or the paper's three."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from detectors.classify.features import Columns
from detectors.classify.model import Model
from detectors.classify.passages import Passages
from detectors.errors import InputError
from detectors.records import Label

LABELS: tuple[Label, ...] = ("normal", "attack", "severe")
METHODS = ("svm", "knn", "paper-svm", "paper-knn")
NEIGHBOURS = 15
MOST_MATCHES = 7  # The paper's methods count no further in any category.

Verdicts = tuple[list[Label], NDArray[np.float64]]  # Each text's label, and its score.
Judge = Callable[[Passages], Verdicts]


def checked(method: str) -> str:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    return method


def judge_for(method: str, model: Model) -> Judge:
    match checked(method):
        case "svm":
            return _Svm(model)
        case "knn":
            return _Knn(model)
        case "paper-svm":
            return partial(_look_up, model.paper_svm)
        case _:
            return partial(_look_up, model.paper_knn)


class _Svm:
    """scikit-learn's linear SVM, applied as a sum so that the daemon need not import it."""

    def __init__(self, model: Model) -> None:
        self._header = model.header
        self._columns = Columns(model.header.features)
        self._weights = model.weights.astype(float)

    def __call__(self, passages: Passages) -> Verdicts:
        header = self._header
        rows, columns, values = self._columns.find(passages)
        margins = np.bincount(rows, self._weights[columns], len(passages)) * values + header.bias
        scores = (1 + np.tanh((header.slope * margins + header.offset) / 2)) / 2
        return _labels(scores >= header.threshold), scores


class _Knn:
    def __init__(self, model: Model) -> None:
        from sklearn.neighbors import KNeighborsRegressor

        self._columns = Columns(model.header.features)
        self._weights = model.weights
        self._knn = KNeighborsRegressor(min(NEIGHBOURS, len(model.neighbours)), algorithm="brute")
        self._knn.fit(model.neighbours.astype(float), model.neighbour_is_attack.astype(float))

    def __call__(self, passages: Passages) -> Verdicts:
        from detectors.classify.vectors import sketch, vectorise

        shares = self._knn.predict(sketch(vectorise(passages, self._columns), self._weights))
        return _labels(shares > 0.5), shares


def _look_up(table: NDArray[np.float32], passages: Passages) -> Verdicts:
    """Three small counts have few values, so the fitted answer to each is kept in a table."""
    chances = table[tuple(capped_counts(passages).T)]
    return _labels(chances.argmax(axis=1)), 1 - chances[:, 0].astype(float)


def _labels(indices: NDArray[np.bool_ | np.intp]) -> list[Label]:
    return list(map(LABELS.__getitem__, indices.tolist()))


def capped_counts(passages: Passages) -> NDArray[np.int64]:
    return passages.counts.clip(max=MOST_MATCHES)
