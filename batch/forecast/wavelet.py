"""The Morlet transform, normalised as in Torrence and Compo (1998). Time is in samples."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Coefficients = NDArray[np.complexfloating]

OMEGA = 6.0
PERIOD_PER_SCALE = 4 * np.pi / (OMEGA + np.sqrt(2 + OMEGA**2))


def periods_for(length: int, per_octave: int = 8) -> Floats:
    """From the shortest period that samples can show to the longest that fits twice."""
    octaves = np.log2(max(length, 4) / 4)
    return 2.0 * 2.0 ** (np.arange(int(octaves * per_octave) + 1) / per_octave)


def transform(series: Floats, periods: Floats) -> Coefficients:
    """Coefficients with the axes (..., period, time), for series along the last axis."""
    length = series.shape[-1]
    # Zeros after the series keep its end from wrapping round to its start.
    padded = 2 ** int(np.ceil(np.log2(2 * length)))
    frequency = 2 * np.pi * np.abs(np.fft.fftfreq(padded))
    positive = (np.arange(padded) > 0) & (np.arange(padded) <= padded // 2)
    scale = periods[:, None] / PERIOD_PER_SCALE
    bell = np.exp(-((scale * frequency - OMEGA) ** 2) / 2) * positive
    wavelets = np.sqrt(2 * np.pi * scale) * np.pi**-0.25 * bell
    spectrum = np.fft.fft(series - series.mean(axis=-1, keepdims=True), padded)
    return np.fft.ifft(spectrum[..., None, :] * wavelets)[..., :length]


def power(coefficients: Coefficients) -> Floats:
    return np.asarray(np.abs(coefficients) ** 2)


def variance(coefficients: Coefficients) -> Floats:
    """Mean power at each period: the global wavelet spectrum."""
    return np.asarray(power(coefficients).mean(axis=-1))


def main_peaks(spectrum: Floats, most: int = 3) -> list[int]:
    """Where the variance peaks, highest first. With no peak inside, its highest end."""
    inner = spectrum[1:-1]
    peaks = 1 + np.flatnonzero((inner > spectrum[:-2]) & (inner >= spectrum[2:]))
    return sorted(map(int, peaks), key=lambda at: -spectrum[at])[:most] or [int(spectrum.argmax())]


def continued(last: Coefficients, periods: Floats, steps: float) -> Coefficients:
    """Coefficients `steps` samples on, if each cycle keeps its size and pace.

    A positive real part means above the mean; a negative imaginary part means rising.
    """
    return np.asarray(last * np.exp(2j * np.pi * steps / periods))


def last_coefficients(windows: Floats, periods: Floats) -> Coefficients:
    """`transform(windows, periods)[..., -1]`, as one matrix product: the transform is linear."""
    return np.asarray(windows @ transform(np.eye(windows.shape[-1]), periods)[..., -1])
