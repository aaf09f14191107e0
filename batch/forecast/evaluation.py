"""The paper's comparison of forecasters, and its risk beside the default and a trivial rule."""

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from batch.forecast import calibrated, paper, rivals
from batch.forecast.backtest import Backtest, brier
from batch.forecast.networks import PAPER_MEASURES
from batch.forecast.quarters import AHEAD
from batch.forecast.series import LEAST_WINDOW, History
from batch.forecast.wavelet import Floats
from batch.outcome import TooLittleHistory

COMPARED_GROUPS = 20
LEAST_COMPARED = 24  # Quarters: two thirds of them must be enough to train on.


def backtest_for(history: History, years: int) -> Backtest:
    backtest = history.backtest(years, LEAST_WINDOW)
    if not backtest.origins:
        raise TooLittleHistory(
            "Judging a forecast needs six or seven years of history and a group with five attacks"
            " in five years. With ties, periods must also end in the last years tried (--years)."
        )
    return backtest


def risk_scores(history: History, backtest: Backtest, runs: int) -> pl.DataFrame:
    """Each method's forecasts of the four quarters after each origin."""

    def paper_risk(origin: int) -> Floats:
        groups = history.series(backtest.rows(origin), origin)
        return np.array([paper.risk(series, runs) for series in groups])

    truth, default, published = backtest.truth(), backtest.default(), backtest.collect(paper_risk)
    years = backtest.collect(lambda at: np.full(len(backtest.rows(at)) * AHEAD, at))
    methods = {
        "default": default,
        "default without wavelet cycles": backtest.default("no wavelet"),
        "default blended with paper": blended(default, published, truth, years),
        "decayed activity alone": backtest.default("decayed"),
        "paper": published,
        "two-year rate": backtest.two_year_rate(),
    }
    return pl.DataFrame(
        [
            {
                "method": method,
                "forecasts": len(truth),
                "brier": brier(truth, risk),
                "auc": float(roc_auc_score(truth, risk)) if np.ptp(truth) else None,
                "calibration_error": calibration_error(truth, risk),
            }
            for method, risk in methods.items()
        ],
        schema_overrides={"auc": pl.Float64},
    )


def blended(default: Floats, published: Floats, truth: Floats, years: Floats) -> Floats:
    """Move the default towards the paper's risk, as far as would have paid in earlier years."""
    prior = np.log(default / (1 - default))
    pull, risk = (published - default)[:, None], default.copy()
    for year in np.unique(years):
        slope = calibrated.fit_logistic(pull, truth > 0, (years < year) * 1.0, prior, ridge=1)
        risk[years == year] = calibrated.sigmoid(prior + pull @ slope)[years == year]
    return risk


def calibration_error(truth: Floats, risk: Floats) -> float:
    """The mean gap between the risk given and the share of attacks, in ten bands of risk."""
    band = (risk * 10).astype(int).clip(max=9)
    return float(np.abs(np.bincount(band, weights=risk - truth)).sum() / len(truth))


def measure_errors(history: History, runs: int) -> pl.DataFrame:
    """The paper's Table 4: train on two thirds, forecast each later quarter one step ahead."""
    errors: dict[str, list[Floats]] = {}
    for series in history.series(history.busiest()[:COMPARED_GROUPS]):
        values = series.measures[: len(PAPER_MEASURES)]
        if values.shape[1] >= LEAST_COMPARED:
            held = values.shape[1] // 3
            for model, predicted in rivals.one_step(values, held, runs).items():
                missed = (predicted - values[:, -held:])[:, series.recorded[-held:]]
                errors.setdefault(model, []).append(missed)
    pooled = {model: np.hstack(parts) for model, parts in errors.items()}
    return pl.DataFrame(
        [
            (model, name, len(missed[n]), np.abs(missed[n]).mean(), np.mean(missed[n] ** 2) ** 0.5)
            for n, name in enumerate(PAPER_MEASURES)
            for model, missed in pooled.items()
        ],
        schema={"method": str, "measure": str, "forecasts": int, "mae": float, "rmse": float},
        orient="row",
    )
