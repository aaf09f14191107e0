"""Each method's table for chosen groups. The paper's libraries load slowly, so only on demand."""

from pathlib import Path

import numpy as np
import polars as pl

from batch.forecast import calibrated
from batch.forecast.series import History
from batch.forecast.tables import risk_table
from batch.forecast.wavelet import Floats


def default_risk(history: History, rows: list[int]) -> Floats:
    activity = history.activity
    risk = calibrated.forecast(activity, history.cases, activity.now)
    return risk[np.searchsorted(activity.rows_listed(), rows)]


def default_table(history: History, rows: list[int]) -> pl.DataFrame:
    return risk_table(history.activity, np.array(rows), default_risk(history, rows))


def paper_table(history: History, rows: list[int], runs: int) -> pl.DataFrame:
    """With `agreement`: the share of the chosen measures that pass the mutual check."""
    from batch.forecast.paper import study

    studies = (study(series, runs) for series in history.series(rows))
    risk, agreement = np.stack([(one.risk(), one.agreement().mean(axis=0)) for one in studies], 1)
    return risk_table(history.activity, np.array(rows), risk, agreement=agreement)


def measures_table(history: History, rows: list[int], runs: int) -> pl.DataFrame:
    from batch.forecast import paper, report

    return report.measures_table(paper.study(series, runs) for series in history.series(rows))


def draw(history: History, row: int, runs: int, folder: Path) -> None:
    from batch.forecast import paper, plots

    study = paper.study(next(history.series([row])), runs)
    risks = {}
    if history.activity.counts.any():  # Ties alone say nothing of attacks.
        risks = {"default": default_risk(history, [row])[0], "paper": study.risk()}
    plots.draw(study, risks, folder)
