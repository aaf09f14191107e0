"""Adjust the points for context to a history: what is rare in it counts for more.

The fit never reads a toll. So a corrected toll cannot move any other event's grade, and more
victims never lower a grade even across a refit.
"""

from typing import Any

import numpy as np
import polars as pl

from batch.grades.entropy import entropy_weights
from detectors.hazard import Grader
from detectors.hazard.context import CIRCUMSTANCES, circumstances
from detectors.hazard.grader import MODEL_FORMAT

FEWEST_EVENTS = 1000
# A fit keeps each circumstance within this share of its usual points.
GREATEST_ADJUSTMENT = 0.15
# Many events share a score, so a weight that wavered would flip them all at each refit.
SMALLEST_CHANGE = 0.05


def fit(events: pl.DataFrame, previous_model: dict[str, Any] | None = None) -> dict[str, Any]:
    """The model that `Grader` takes."""
    points = Grader(previous_model).points
    if events.height >= FEWEST_EVENTS:
        for name, adjustment in _adjustments(events).items():
            usual = CIRCUMSTANCES[name].points
            fitted = round(usual * (1 + adjustment), 3)
            if previous_model is None or abs(fitted - points[name]) >= SMALLEST_CHANGE * usual:
                points[name] = fitted
    return {"format": MODEL_FORMAT, "points": points}


def _adjustments(events: pl.DataFrame) -> dict[str, float]:
    present = events.select(circumstances()).fill_null(False).cast(pl.Float64)
    weights = entropy_weights(present.to_numpy())
    seen = weights > 0  # A circumstance that never varies keeps its usual points.
    if not seen.any():
        return {}
    relative = np.where(seen, weights / np.median(weights[seen]), 1)
    adjustments = GREATEST_ADJUSTMENT * np.tanh(np.log(relative))
    return dict(zip(present.columns, adjustments.tolist(), strict=True))
