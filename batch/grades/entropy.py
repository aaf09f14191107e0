"""The entropy weight method: an indicator that is spread unevenly says more."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def _rescale(indicators: Floats) -> Floats:
    """Stretch each column to run from 0 to 1. A constant column becomes 0."""
    span = np.ptp(indicators, axis=0)
    rescaled: Floats = (indicators - indicators.min(axis=0)) / np.where(span > 0, span, 1)
    return rescaled


def entropy_weights(indicators: Floats) -> Floats:
    """A weight for each column. They sum to 1, and a constant column gets 0."""
    values = _rescale(indicators)
    totals = values.sum(axis=0)
    varies = totals > 0
    weights = np.zeros(len(totals))
    if varies.any():
        shares = values[:, varies] / totals[varies]
        entropy = -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=0)
        redundancy = 1 - entropy / np.log(len(values))
        weights[varies] = redundancy / redundancy.sum()
    return weights
