"""Each active group's risk of an attack in each of the next four quarters."""

import numpy as np
import polars as pl

from batch.forecast.activity import from_events
from batch.forecast.methods import default_table
from batch.forecast.series import History
from batch.forecast.tables import history_table, spectrum_table
from batch.outcome import Outcome

CHARTED_GROUPS = 200  # The riskiest groups get a history and a spectrum.


def analyse(events: pl.DataFrame) -> Outcome:
    activity = from_events(events)
    history = History(activity)
    risk = default_table(history, history.busiest())
    riskiest = risk["group"].unique(maintain_order=True).head(CHARTED_GROUPS)
    charted = np.array([activity.groups.index(group) for group in riskiest])
    return Outcome(
        tables={
            "risk": risk,
            "history": history_table(activity, charted),
            "spectrum": spectrum_table(activity, charted),
        },
        accuracy=" ".join([history.backtest().sentence(), *activity.notes]),
    )
