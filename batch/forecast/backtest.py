"""True forecasts, made at past quarters and judged by what followed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from batch.forecast import calibrated
from batch.forecast.activity import LEAST_ATTACKS, LEAST_QUARTERS, Activity
from batch.forecast.features import Cases
from batch.forecast.quarters import AHEAD, quarter_name
from batch.forecast.wavelet import Floats

YEARS = 5


@dataclass(frozen=True)
class Backtest:
    """Judges groups with five attacks in five years: for the rest, "no" is too easily right."""

    activity: Activity
    cases: Cases
    origins: list[int]

    @classmethod
    def of_last_years(
        cls, activity: Activity, cases: Cases, years: int = YEARS, barred: Iterable[int] = ()
    ) -> "Backtest":
        """One origin a year, each with a whole recorded year after it."""
        latest = activity.whole_by(activity.now) - AHEAD
        latest -= (latest - activity.now) % AHEAD
        usable = set(cases.origin[cases.judged].tolist()) - set(barred)
        origins = [
            origin
            for origin in range(latest, LEAST_QUARTERS - 2, -AHEAD)[:years]
            if origin in usable and activity.recorded[origin : origin + AHEAD + 1].all()
        ]
        return cls(activity, cases, origins[::-1])

    def rows(self, origin: int) -> list[int]:
        return list(self.cases.row[self.cases.judged & (self.cases.origin == origin)])

    def collect(self, risk_at: Callable[[int], Floats]) -> Floats:
        """Join each origin's (judged group, quarter ahead) array into one flat array."""
        return np.asarray(np.hstack([risk_at(at).ravel() for at in self.origins]), float)

    def truth(self) -> Floats:
        counts = self.activity.counts
        return self.collect(lambda at: counts[self.rows(at), at + 1 : at + AHEAD + 1].clip(max=1))

    def two_year_rate(self) -> Floats:
        rate, judged, origin = self.cases.two_year_rate, self.cases.judged, self.cases.origin
        return self.collect(lambda at: rate[judged & (origin == at)].repeat(AHEAD))

    def default(self, inputs: calibrated.Inputs = "all") -> Floats:
        def risk_at(origin: int) -> Floats:
            risk = calibrated.forecast(self.activity, self.cases, origin, inputs)
            return risk.compress(self.cases.judged[self.cases.origin == origin], axis=0)

        return self.collect(risk_at)

    def span(self) -> str:
        first, last = self.origins[0] + 1, self.origins[-1] + AHEAD
        return " to ".join(quarter_name(self.activity.first + at) for at in (first, last))

    def sentence(self) -> str:
        """How far to trust the default, in plain words."""
        if not self.origins:
            return (
                "Accuracy is not measured yet: that takes four or five years of history"
                f" and a group with {LEAST_ATTACKS} attacks."
            )
        truth, risk = self.truth(), self.default()
        return (
            f"Tried on {self.span()} of this history, from earlier quarters only"
            f" ({len(truth):,} forecasts): {np.mean((risk >= 0.5) == truth):.0%} were on the right"
            f" side of even odds. The Brier score was {brier(truth, risk):.3f} (lower is better),"
            f" against {brier(truth, self.two_year_rate()):.3f} for each group's two-year rate."
        )


def brier(truth: Floats, risk: Floats) -> float:
    return float(np.mean((truth - risk) ** 2))
