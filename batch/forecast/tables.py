"""The tables that a forecast publishes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from batch.forecast import wavelet
from batch.forecast.activity import Activity, bridged
from batch.forecast.quarters import names_after, quarter_name
from batch.forecast.wavelet import Floats

MEDIUM, HIGH = 0.3, 0.7  # The least risk of each level.
HISTORY_QUARTERS = 40
SPECTRUM_QUARTERS = 60


def risk_table(
    activity: Activity, rows: NDArray[np.intp], risk: Floats, **more: Floats
) -> pl.DataFrame:
    """A row for each group and quarter ahead, the riskiest group first."""
    order = np.argsort(-risk.mean(axis=1).round(4), kind="stable")
    table = _long(activity, rows[order], "quarter", names_after(activity.last))
    rounded = risk[order].ravel().round(4)
    level = np.array(["low", "medium", "high"])[np.digitize(rounded, [MEDIUM, HIGH])]
    columns = {name: pl.Series(values[order].ravel()) for name, values in more.items()}
    return table.with_columns(risk=pl.Series(rounded), level=pl.Series(level), **columns)


def history_table(activity: Activity, rows: NDArray[np.intp]) -> pl.DataFrame:
    """A quarter in a hole of the record has no row: zero would claim that it was quiet."""
    shown = np.flatnonzero(activity.recorded)[-HISTORY_QUARTERS:]
    table = _long(activity, rows, "quarter", [quarter_name(activity.first + at) for at in shown])
    attacks = activity.counts[np.ix_(rows, shown)]
    return table.with_columns(attacks=pl.Series(attacks.ravel().astype(int)))


def spectrum_table(activity: Activity, rows: NDArray[np.intp]) -> pl.DataFrame:
    """Wavelet variance of log attacks, in units of the series' own: white noise has about 1."""
    series = bridged(np.log1p(activity.counts[rows]), activity.recorded)
    series = series[:, : activity.whole_by(activity.now) + 1][:, -SPECTRUM_QUARTERS:]
    periods = wavelet.periods_for(series.shape[1], per_octave=4)
    variance = wavelet.variance(wavelet.transform(series, periods))
    power = variance / series.var(axis=1, keepdims=True).clip(1e-9)
    table = _long(activity, rows, "period_years", (periods / 4).round(2).tolist())
    return table.with_columns(power=pl.Series(power.ravel().round(3)))


def _long(
    activity: Activity, rows: NDArray[np.intp], name: str, values: list[str] | list[float]
) -> pl.DataFrame:
    groups = [activity.groups[row] for row in rows for _ in values]
    return pl.DataFrame({"group": groups, name: values * len(rows)})
