import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from batch.forecast import wavelet


def wave(period, length, phase=0.0):
    return np.cos(2 * np.pi * np.arange(length) / period + phase)


def test_a_cosine_has_the_closed_form_coefficient():
    scale = 16 / wavelet.PERIOD_PER_SCALE
    frequency = 2 * np.pi / 16
    size = np.sqrt(2 * np.pi * scale) * np.pi**-0.25 * np.exp(-((scale * frequency - 6) ** 2) / 2)
    found = wavelet.transform(3 * wave(16, 512), np.array([16.0]))[0, 200:300]
    assert found == pytest.approx(1.5 * size * np.exp(1j * frequency * np.arange(200, 300)))


def test_white_noise_has_its_variance_at_every_period():
    noise = 2 * np.random.default_rng(0).standard_normal(20_000)
    spectrum = wavelet.variance(wavelet.transform(noise, np.array([4.0, 8.0, 16.0])))
    assert spectrum == pytest.approx(4, rel=0.1)


def test_main_periods_come_strongest_first():
    periods = wavelet.periods_for(120)
    spectrum = wavelet.variance(wavelet.transform(wave(4, 120) + 2 * wave(16, 120), periods))
    assert periods[wavelet.main_peaks(spectrum)[:2]] == pytest.approx([16, 4])


def test_a_spectrum_with_no_peak_gives_its_highest_end():
    assert wavelet.main_peaks(np.arange(5.0)) == [4]


@given(st.floats(4, 12), st.floats(0, 6.28))
def test_a_continued_cycle_follows_the_true_one(period, phase):
    series, periods = wave(period, 64, phase), np.array([period])
    last = wavelet.last_coefficients(series[:60], periods)
    assert last == pytest.approx(wavelet.transform(series[:60], periods)[:, -1])
    ahead = [wavelet.continued(last / abs(last), periods, step)[0].real for step in range(1, 5)]
    assert ahead == pytest.approx(series[60:], abs=0.2)
