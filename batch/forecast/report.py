"""A study as a table: the paper's Tables 1 to 3, and its forecast of each measure."""

import warnings
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
from scipy.stats import ttest_ind

from batch.forecast.networks import MEASURES
from batch.forecast.paper import Study
from batch.forecast.quarters import names_after


def measures_table(studies: Iterable[Study]) -> pl.DataFrame:
    rows = [row for study in studies for row in _rows(study)]
    return pl.DataFrame(rows).with_columns(pl.col(pl.Float64).fill_nan(None).round_sig_figs(4))


def trend_words(coefficient: complex) -> str:
    level = "high" if coefficient.real > 0 else "low"
    return f"{level}, {'rising' if coefficient.imag < 0 else 'falling'}"


def _rows(study: Study) -> Iterator[dict[str, object]]:
    series, agreement = study.series, study.agreement()
    for n, measure in enumerate(study.chosen):
        values = study.values[n]
        # With too few quarters of a kind, or no spread, the test warns and gives NaN: a blank.
        with warnings.catch_warnings(action="ignore"):
            test = ttest_ind(values[series.attacked], values[~series.attacked & series.recorded])
        about = {
            "group": series.group,
            "measure": MEASURES[measure],
            "spearman": study.correlation[measure] if series.attacked.any() else np.nan,
            "entropy": study.entropy[measure],
            "p_value": float(test.pvalue),
            "main_periods": " ".join(f"{study.periods[peak]:.1f}" for peak in study.peaks[n]),
            "lags": int(study.lag_errors[n].argmin()) + 1,
        }
        for step, quarter in enumerate(names_after(series.last)):
            yield about | {
                "quarter": quarter,
                "trend": trend_words(study.trend[n, step]),
                "predicted": float(study.predicted[n, :, step].mean()),
                "agrees": bool(agreement[n, step]),
            }
