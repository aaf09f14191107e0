"""The four ways from a passage to a verdict: SVM or KNN, on rich features or the paper's three."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from detectors.classify.features import features, scale
from detectors.classify.matching import Passage
from detectors.classify.model import Model
from detectors.errors import InputError
from detectors.records import Label

LABELS: tuple[Label, ...] = ("normal", "attack", "severe")
METHODS = ("svm", "knn", "paper-svm", "paper-knn")
NEIGHBOURS = 15
MOST_MATCHES = 7  # The paper's methods count no further in any category.

Verdict = tuple[Label, float]
Judge = Callable[[Sequence[Passage]], list[Verdict]]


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
        self._weight = dict(zip(model.header.features, model.weights.tolist(), strict=True)).get

    def __call__(self, passages: Sequence[Passage]) -> list[Verdict]:
        header = self._header
        verdicts: list[Verdict] = []
        for passage in passages:
            found = features(passage)
            margin = sum(map(self._weight, found, repeat(0.0))) * scale(len(found)) + header.bias
            score = (1 + math.tanh((header.slope * margin + header.offset) / 2)) / 2
            verdicts.append(("attack" if score >= header.threshold else "normal", score))
        return verdicts


class _Knn:
    def __init__(self, model: Model) -> None:
        from sklearn.neighbors import KNeighborsRegressor

        self._columns = {feature: n for n, feature in enumerate(model.header.features)}
        self._weights = model.weights
        self._knn = KNeighborsRegressor(min(NEIGHBOURS, len(model.neighbours)), algorithm="brute")
        self._knn.fit(model.neighbours.astype(float), model.neighbour_is_attack.astype(float))

    def __call__(self, passages: Sequence[Passage]) -> list[Verdict]:
        from detectors.classify.vectors import sketch, vectorise

        if not passages:
            return []
        matrix = vectorise([features(passage) for passage in passages], self._columns)
        shares = self._knn.predict(sketch(matrix, self._weights)).tolist()
        return [("attack" if share > 0.5 else "normal", share) for share in shares]


def _look_up(table: NDArray[np.float32], passages: Sequence[Passage]) -> list[Verdict]:
    """Three small counts have few values, so the fitted answer to each is kept in a table."""
    chances = table[tuple(capped_counts(passages).T)]
    return [(LABELS[row.argmax()], 1 - float(row[0])) for row in chances]


def capped_counts(passages: Sequence[Passage]) -> NDArray[np.int64]:
    counts = np.array([passage.counts for passage in passages], np.int64).reshape(-1, 3)
    return counts.clip(max=MOST_MATCHES)
