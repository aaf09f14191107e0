"""The published method for one group: choose measures, forecast them twice, recognise attacks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import entropy, rankdata
from sklearn.svm import SVC

from batch.forecast import wavelet, wnn
from batch.forecast.quarters import AHEAD
from batch.forecast.series import GroupSeries
from batch.forecast.wavelet import Coefficients, Floats

CHOSEN = 4
ENTROPY_BINS = 10


@dataclass(frozen=True)
class Study:
    """Every step's result. But for the first two, arrays have a row for each chosen measure."""

    series: GroupSeries
    correlation: Floats  # Spearman's, of each measure with attacks.
    entropy: Floats  # Of each measure, in bits.
    chosen: NDArray[np.intp]
    periods: Floats
    coefficients: Coefficients  # (measure, period, quarter)
    peaks: list[list[int]]  # The main periods, as places in `periods`.
    trend: Coefficients  # (measure, quarter ahead): the first main period, continued.
    lag_errors: Floats  # (measure, lags - 1)
    predicted: Floats  # (measure, run, quarter ahead)

    @property
    def values(self) -> Floats:
        return self.series.measures[self.chosen]

    def agreement(self) -> NDArray[np.bool_]:
        """The mutual check: do trend and WNN put a measure on the same side of its mean?"""
        above = self.predicted.mean(axis=1) > self.values.mean(axis=1, keepdims=True)
        return np.asarray(above == (self.trend.real > 0))

    def risk(self) -> Floats:
        """For each quarter ahead, the share of runs whose measures the SVM takes for an attack."""
        if (certain := self.series.only_outcome()) is not None:
            return np.full(AHEAD, certain)
        seen = self.values.T[self.series.recorded]
        mean, spread = seen.mean(axis=0), seen.std(axis=0).clip(1e-9)
        machine = SVC().fit((seen - mean) / spread, self.series.attacked[self.series.recorded])
        future = (self.predicted.reshape(len(self.chosen), -1).T - mean) / spread
        return np.asarray(machine.predict(future).reshape(-1, AHEAD).mean(axis=0))


def study(series: GroupSeries, runs: int) -> Study:
    seen = series.measures[:, series.recorded]
    correlation = spearman(seen, series.attacked[series.recorded])
    information = np.array([entropy(np.histogram(row, ENTROPY_BINS)[0], base=2) for row in seen])
    chosen = choose(correlation, information)
    values = series.measures[chosen]

    periods = wavelet.periods_for(values.shape[1])
    coefficients = wavelet.transform(values, periods)
    peaks = [wavelet.main_peaks(spectrum) for spectrum in wavelet.variance(coefficients)]
    main = [found[0] for found in peaks]
    last = coefficients[np.arange(len(chosen)), main, -1]
    steps = range(series.gap + 1, series.gap + AHEAD + 1)
    trend = np.column_stack([wavelet.continued(last, periods[main], step) for step in steps])

    errors = wnn.lag_errors(values)
    networks = wnn.train(values, errors.argmin(axis=1) + 1, runs)
    predicted = networks.ahead(values, steps[-1])[..., -AHEAD:]
    return Study(
        series, correlation, information, chosen, periods, coefficients, peaks, trend, errors,
        predicted,
    )  # fmt: skip


def risk(series: GroupSeries, runs: int) -> Floats:
    """`study(series, runs).risk()`, sparing the networks where they cannot matter."""
    certain = series.only_outcome()
    return study(series, runs).risk() if certain is None else np.full(AHEAD, certain)


def choose(correlation: Floats, information: Floats) -> NDArray[np.intp]:
    """The paper gives two criteria and no way to join them: take the best sum of ranks."""
    places = rankdata(-np.abs(correlation).round(9)) + rankdata(-information.round(9))
    return np.argsort(places, kind="stable")[:CHOSEN]


def spearman(measures: Floats, attacked: NDArray[np.bool_]) -> Floats:
    """Zero, where SciPy's gives NaN and a warning, if either side never varies."""
    ranks = rankdata(np.vstack([measures, attacked]), axis=1)
    ranks -= ranks.mean(axis=1, keepdims=True)
    ranks /= np.linalg.norm(ranks, axis=1, keepdims=True).clip(1e-9)
    return np.asarray(ranks[:-1] @ ranks[-1])
