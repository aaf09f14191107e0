"""The wavelet neural network: lagged values in, six Morlet units, the next value out.

The paper trains a network a hundred times for each measure of each group. They are tiny, so all
runs for several series are trained together, as one array with the axes (series, run, unit, ...).
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from batch.forecast.wavelet import Floats

UNITS = 6
MOST_LAGS = 8
SEARCH_RUNS = 3
EPOCHS = 60
RATE = 0.04
DECAY = 0.01
FREQUENCY = 1.75  # Of the real Morlet wavelet, cos(1.75 x) exp(-x² / 2).


def most_lags(length: int) -> int:
    return min(MOST_LAGS, length // 5)


def lagged(series: Floats, lags: int) -> Floats:
    """(..., lag, time): the values before each of `series[..., lags:]`, the latest first."""
    return sliding_window_view(series[..., :-1], lags, axis=-1)[..., ::-1].swapaxes(-1, -2)


@dataclass
class Networks:
    """Trained runs. A unit's dilation and translation are folded into its weights and bias."""

    mean: Floats  # (series, 1, 1)
    spread: Floats
    used: NDArray[np.bool_]  # (series, lag, 1)
    hidden: Floats  # (series, run, unit, lag + 1)
    output: Floats  # (series, run, 1, unit + 1)

    def one_step(self, series: Floats) -> Floats:
        """(series, run, time): each value past the first lags, from the true ones before it."""
        return self._predict(lagged(series, self.used.shape[1])[:, None])

    def ahead(self, series: Floats, steps: int) -> Floats:
        """(series, run, step): the values after the series, each run feeding on its own."""
        lags, runs = self.used.shape[1], self.hidden.shape[1]
        path = series[:, None, -lags:].repeat(runs, axis=1)
        for _ in range(steps):
            following = self._predict(path[..., : -lags - 1 : -1, None])
            path = np.concatenate([path, following], axis=-1)
        return path[..., lags:]

    def inputs(self, values: Floats) -> Floats:
        scaled = (values - self.mean[..., None]) / self.spread[..., None] * self.used[:, None]
        return np.concatenate([scaled, np.ones_like(scaled[:, :, :1])], axis=2, dtype=np.float32)

    def forward(self, inputs: Floats) -> tuple[Floats, Floats, Floats]:
        """The scaled prediction, the units' values and their slopes."""
        net = self.hidden @ inputs
        bell = np.exp(-0.5 * np.minimum(net * net, 50))  # Denormal numbers are slow.
        units = np.cos(FREQUENCY * net) * bell
        slopes = -FREQUENCY * np.sin(FREQUENCY * net) * bell - net * units
        return self.output[..., :-1] @ units + self.output[..., -1:], units, slopes

    def gradients(self, inputs: Floats, targets: Floats) -> tuple[Floats, Floats]:
        """Of half the mean squared error, by the hidden and the output weights."""
        predicted, units, slopes = self.forward(inputs)
        error = (predicted - targets) / targets.shape[-1]
        by_hidden = (slopes * error) @ inputs.swapaxes(-1, -2)
        by_output = [error @ units.swapaxes(-1, -2), error.sum(axis=-1, keepdims=True)]
        return by_hidden * self.output[..., :-1].swapaxes(-1, -2), np.concatenate(by_output, -1)

    def _predict(self, values: Floats) -> Floats:
        scaled = self.forward(self.inputs(values))[0][:, :, 0]
        return (scaled * self.spread + self.mean).clip(0)  # No network measure is negative.


def train(series: Floats, lags: NDArray[np.intp], runs: int, seed: int = 0) -> Networks:
    """Fit `runs` networks from random starts to each row of `series`, by Adam."""
    random, width = np.random.default_rng(seed), int(lags.max())
    start = (len(series), runs)
    networks = Networks(
        mean=series.mean(axis=1)[:, None, None],
        spread=series.std(axis=1).clip(1e-9)[:, None, None],
        used=(np.arange(width) < lags[:, None])[..., None],
        hidden=0.3 * random.standard_normal((*start, UNITS, width + 1), np.float32),
        output=0.3 * random.standard_normal((*start, 1, UNITS + 1), np.float32),
    )
    inputs = networks.inputs(lagged(series, width)[:, None])
    targets = ((series[:, None, width:] - networks.mean) / networks.spread).astype(np.float32)
    weights = (networks.hidden, networks.output)
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in weights]
    for epoch in range(1, EPOCHS + 1):
        rate = RATE * (1 - 0.99**epoch) ** 0.5 / (1 - 0.8**epoch)
        gradients = networks.gradients(inputs, targets[:, None])
        for layer, gradient, (mean, square) in zip(weights, gradients, moments, strict=True):
            gradient += DECAY * layer
            mean += 0.2 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return networks


def lag_errors(series: Floats) -> Floats:
    """(series, lags - 1): RMSE on the last third, after training on the rest."""
    count, length = series.shape
    most, held = most_lags(length), length // 3
    tried = series.repeat(most, axis=0)
    networks = train(tried[:, :-held], np.tile(np.arange(1, most + 1), count), SEARCH_RUNS)
    errors = networks.one_step(tried).mean(axis=1)[:, -held:] - tried[:, -held:]
    return np.asarray(np.sqrt((errors**2).mean(axis=1)).reshape(count, most))
