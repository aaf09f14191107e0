"""The default risk: one model for all groups, fitted on what followed each past quarter."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from batch.forecast.activity import Activity
from batch.forecast.features import Cases
from batch.forecast.quarters import AHEAD
from batch.forecast.wavelet import Floats

# Which features the model sees. The lesser sets measure what the others add.
Inputs = Literal["all", "no wavelet", "decayed"]

TRAINING_QUARTERS = 80
MOST_CASES = 60_000  # About twice what the whole GTD gives. Thirty slopes need no more.
HALF_LIFE = 24  # Quarters until a training case counts half.
MINOR_WEIGHT = 0.1  # One-off groups are most of the cases, and the least of the risk.
RIDGE = 60.0  # Strong, so that a file of one country or one group is not overfitted.
DRIFT_RIDGE = 30.0
RATE_SHARE = 0.15  # The two-year rate has nothing fitted, so it steadies years of upheaval.

_STEPS = np.arange(1, AHEAD + 1)


def forecast(activity: Activity, cases: Cases, origin: int, inputs: Inputs = "all") -> Floats:
    """Risk with the axes (case at `origin`, quarter ahead), from what was known at `origin`."""
    age = origin - cases.origin
    past = np.flatnonzero((age > 0) & (age <= TRAINING_QUARTERS))
    if len(past) > MOST_CASES:
        past = np.sort(np.random.default_rng(0).choice(past, MOST_CASES, replace=False))
    target = cases.origin[past, None] + _STEPS
    known = (target <= activity.whole_by(origin)) & activity.recorded[target.clip(max=origin)]
    attacked = activity.counts[cases.row[past, None], target.clip(max=origin)] > 0
    weight = known * np.where(cases.judged[past, None], 1, MINOR_WEIGHT)

    features, prior = _design(cases, past, inputs)
    slopes = fit_logistic(
        features, attacked.ravel(), (weight * 0.5 ** (age[past, None] / HALF_LIFE)).ravel(), prior
    )
    # When collection widens or narrows, the latest outcomes show it first: shift the level to them.
    latest = (weight * 0.5 ** (origin - target).clip(0) / AHEAD).ravel()
    fitted = prior + features @ slopes
    drift = fit_logistic(np.ones((len(fitted), 1)), attacked.ravel(), latest, fitted, DRIFT_RIDGE)

    present = np.flatnonzero(age == 0)
    features, prior = _design(cases, present, inputs)
    risk = sigmoid(prior + features @ slopes + drift).reshape(-1, AHEAD)
    return (1 - RATE_SHARE) * risk + RATE_SHARE * cases.two_year_rate[present, None]


def fit_logistic(
    features: Floats, truth: NDArray[np.bool_], weight: Floats, prior: Floats, ridge: float = RIDGE
) -> Floats:
    """Slopes that correct the log odds `prior`; with few cases they stay near zero.

    Scikit-learn's logistic regression takes no such offset, hence Newton's method here.
    """

    def loss(slopes: Floats) -> float:
        odds = prior + features @ slopes
        return float(weight @ (np.logaddexp(0, odds) - truth * odds) + ridge * slopes @ slopes / 2)

    slopes = np.zeros(features.shape[1])
    best = loss(slopes)
    for _ in range(25):
        risk = sigmoid(prior + features @ slopes)
        scaled = features * np.sqrt(weight * risk * (1 - risk))[:, None]
        gradient = (weight * (truth - risk)) @ features - ridge * slopes
        step = np.linalg.solve(scaled.T @ scaled + ridge * np.eye(len(slopes)), gradient)
        if gradient @ step < 1e-3:
            break
        while (tried := loss(slopes + step)) > best:
            step /= 2
        slopes, best = slopes + step, tried
    return slopes


def sigmoid(odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


def log_odds(risk: Floats) -> Floats:
    """Drawn in a little from 0 and 1, which have none."""
    return np.asarray(np.log((risk + 0.02) / (1.02 - risk)))


def _design(cases: Cases, chosen: NDArray[np.intp], inputs: Inputs) -> tuple[Floats, Floats]:
    """Features and prior log odds, with a row for each chosen case and quarter ahead."""
    decayed = cases.decayed[chosen].repeat(AHEAD, axis=0)
    distance = np.tile(np.log(_STEPS), len(chosen))[:, None]
    parts = [np.ones_like(distance), distance, decayed, distance * decayed]
    if inputs != "decayed":
        parts.append(cases.context[chosen].repeat(AHEAD, axis=0))
    if inputs == "all":
        parts.append(cases.cycles[chosen].reshape(-1, cases.cycles.shape[-1]))
    return np.hstack(parts), log_odds(decayed.mean(axis=1).clip(max=1))
