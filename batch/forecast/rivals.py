"""One-step forecasts of a series' last values, by the WNN and the models it is compared with."""

import warnings
from itertools import product

import numpy as np
from scipy.optimize import least_squares
from scipy.signal import lfilter
from sklearn.base import RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR

from batch.forecast import wnn
from batch.forecast.wavelet import Floats

MLP_RUNS = 3
ARIMA_ORDERS = list(product((0, 1, 2), (0, 1), (0, 1)))
ARIMA_BURN_IN = 3  # Every order is judged on the same residuals.


def one_step(series: Floats, held: int, runs: int) -> dict[str, Floats]:
    """By model, (series, held). Nothing is fitted or chosen on the `held` last values."""
    training = series[:, :-held]
    lags = wnn.lag_errors(training).argmin(axis=1) + 1

    def regressed(models: list[RegressorMixin]) -> Floats:
        rows = zip(series, lags, strict=True)
        return np.array([_regress(models, row, held, int(lag)) for row, lag in rows])

    perceptrons = [
        MLPRegressor(
            hidden_layer_sizes=(wnn.UNITS,),
            activation="tanh",
            solver="lbfgs",
            alpha=wnn.DECAY * training.shape[1],  # The WNN's penalty, in scikit-learn's units.
            max_iter=wnn.EPOCHS,
            random_state=run,
        )
        for run in range(MLP_RUNS)
    ]
    forecasts = {
        "WNN": wnn.train(training, lags, runs).one_step(series).mean(axis=1)[:, -held:],
        "ARIMA": np.array([arima(row, held) for row in series]),
        "SVR": regressed([SVR()]),
        "MLP": regressed(perceptrons),
        "last value": series[:, -held - 1 : -1],
    }
    return {model: values.clip(0) for model, values in forecasts.items()}


def arima(series: Floats, held: int) -> Floats:
    """ARIMA up to (2, 1, 1), fitted by conditional least squares, its order chosen by AIC."""
    training = series[:-held]
    fits = [_fit_arima(training - training.mean(), order) for order in ARIMA_ORDERS]
    _, order, values = min(fits, key=lambda fit: fit[0])
    return (series - _residuals(values, series - training.mean(), order))[-held:]


def _fit_arima(series: Floats, order: tuple[int, ...]) -> tuple[float, tuple[int, ...], Floats]:
    def residuals(values: Floats) -> Floats:
        return _residuals(values, series, order)[ARIMA_BURN_IN:]

    values = np.zeros(order[0] + order[2])
    if values.size:
        values = least_squares(residuals, values, method="lm", ftol=1e-4, max_nfev=60).x
    left = residuals(values)
    return len(left) * np.log(np.mean(left**2) + 1e-12) + 2 * values.size, order, values


def _residuals(values: Floats, series: Floats, order: tuple[int, ...]) -> Floats:
    # Partial autocorrelations inside (-1, 1) keep the model stationary and invertible.
    bounded = np.tanh(values)
    first, second = [*bounded[: order[0]], 0, 0][:2]
    ar = np.convolve([1, -first * (1 - second), -second], [1, -order[1]])
    return np.asarray(lfilter(ar, [1, *bounded[order[0] :]], series))


def _regress(models: list[RegressorMixin], series: Floats, held: int, lags: int) -> Floats:
    mean, spread = series[:-held].mean(), max(series[:-held].std(), 1e-9)
    scaled = (series - mean) / spread
    inputs, targets = wnn.lagged(scaled, lags).T, scaled[lags:]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = [model.fit(inputs[:-held], targets[:-held]) for model in models]
    return np.asarray(np.mean([fit.predict(inputs[-held:]) for fit in fitted], 0) * spread + mean)
