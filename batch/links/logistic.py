"""A logistic model that starts from a rule of thumb, and leaves it as far as the data warrant.

scikit-learn's has no offset term, and importing it would take longer than the fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from batch.network import Floats

Column = NDArray[Any]

RIDGE = 30.0  # On standardised features.
INTERCEPT_RIDGE = 0.5


@dataclass(frozen=True)
class Logistic:
    """The first column is the rule's own log-odds. With no weights, the rule stands as it is."""

    weights: tuple[float, ...] = (1.0,)
    intercept: float = 0.0

    def predict(self, columns: Sequence[Column]) -> Column:
        """The columns may be of any shapes that broadcast."""
        # Adding up the columns of each shape first saves most passes over the large shape.
        by_shape: dict[tuple[int, ...], Any] = {}
        for weight, column in zip(self.weights, columns, strict=False):
            by_shape[column.shape] = by_shape.get(column.shape, 0) + weight * column
        return _sigmoid(sum(by_shape.values(), self.intercept))


def fit(rows: Floats, outcomes: Column, counts: Floats) -> Logistic:
    """Newton's method with a ridge. A row stands for `counts` cases like it."""
    if not len(rows):
        return Logistic()
    mean, spread = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.1)
    design = np.column_stack([(rows - mean) / spread, np.ones(len(rows))])
    ridge = np.r_[np.full(len(mean), RIDGE), INTERCEPT_RIDGE]

    def loss(beta: Floats) -> float:
        odds = rows[:, 0] + design @ beta
        return float(counts @ (np.logaddexp(0, odds) - outcomes * odds) + ridge @ beta**2 / 2)

    beta = np.zeros(len(ridge))
    least = loss(beta)
    for _ in range(50):
        chance = _sigmoid(rows[:, 0] + design @ beta)
        slope = design.T @ (counts * (chance - outcomes)) + ridge * beta
        scaled = design * np.sqrt(counts * chance * (1 - chance))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(ridge), slope)
        if slope @ step < 1e-3:
            break
        while (reached := loss(beta - step)) > least:  # A full step can overshoot.
            step /= 2
        beta, least = beta - step, reached
    weights = beta[:-1] / spread
    intercept = float(beta[-1] - weights @ mean)
    weights[0] += 1
    return Logistic(tuple(weights.tolist()), intercept)


def _sigmoid(odds: Any) -> Column:
    return np.asarray(1 / (1 + np.exp(-np.maximum(odds, -60))))
