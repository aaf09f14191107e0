"""Each active group's risk of an attack in each of the next four quarters."""

import numpy as np
import polars as pl

from batch.forecast import calibrated, tables
from batch.forecast.activity import from_events
from batch.forecast.backtest import Backtest
from batch.forecast.features import describe
from batch.outcome import Outcome

CHARTED_GROUPS = 200  # The riskiest groups get a history and a spectrum.


def analyse(events: pl.DataFrame) -> Outcome:
    activity = from_events(events)
    cases = describe(activity)
    rows = activity.rows_listed()
    risk = calibrated.forecast(activity, cases, activity.now)
    charted = rows[np.argsort(-risk.mean(axis=1), kind="stable")[:CHARTED_GROUPS]]
    return Outcome(
        tables={
            "risk": tables.risk_table(activity, rows, risk),
            "history": tables.history_table(activity, charted),
            "spectrum": tables.spectrum_table(activity, charted),
        },
        accuracy=" ".join([Backtest.of_last_years(activity, cases).sentence(), *activity.notes]),
    )
