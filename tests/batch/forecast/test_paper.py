import numpy as np
import pytest
from scipy.stats import spearmanr

from batch.forecast import evaluation, paper, rivals, wnn
from batch.forecast.activity import from_events
from batch.forecast.report import trend_words
from batch.forecast.series import History
from batch.forecast.ties import from_table
from batch.outcome import TooLittleHistory
from tests.batch.forecast.invented import attack, campaigns, swelling_ties, table

CYCLE = 10 + 5 * np.sin(2 * np.pi * np.arange(64) / 7)[None]


def ring(until=None):
    ties, attacks = swelling_ties()
    return History.of_ties(from_table(ties, "Ring", until), table(attacks))


def test_gradients_match_finite_differences():
    networks = wnn.train(CYCLE, np.array([3]), runs=1)
    networks.hidden = networks.hidden.astype(float) + 0.2
    networks.output = networks.output.astype(float)
    inputs = networks.inputs(wnn.lagged(CYCLE, 3)[:, None])

    def loss():
        return np.mean(networks.forward(inputs)[0] ** 2) / 2

    gradients = networks.gradients(inputs, np.zeros(inputs.shape[-1]))
    for layer, gradient in zip((networks.hidden, networks.output), gradients, strict=True):
        for place in np.ndindex(layer.shape):
            before = loss()
            layer[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[place], abs=1e-4)


def test_the_wnn_continues_a_cycle():
    runs = wnn.train(CYCLE[:, :60], np.array([4]), runs=10).ahead(CYCLE[:, :60], 4)
    assert runs.mean(axis=1) == pytest.approx(CYCLE[:, 60:], abs=0.7)
    assert runs.std(axis=1).min() > 0


def test_the_lag_search_finds_how_far_back_to_look():
    every_fifth = np.tile([0.0, 0, 0, 0, 9], 12)[None]
    errors = wnn.lag_errors(every_fifth)[0]
    assert errors[3:].max() < errors[:3].min() / 2


def test_every_model_beats_the_last_value_on_a_cycle():
    forecasts = rivals.one_step(CYCLE, held=20, runs=5)
    errors = {model: np.abs(values - CYCLE[:, -20:]).mean() for model, values in forecasts.items()}
    naive = errors.pop("last value")
    assert set(errors) == {"WNN", "ARIMA", "SVR", "MLP"}
    assert max(errors.values()) < naive / 3


def test_no_model_sees_the_value_that_it_forecasts():
    changed = CYCLE.copy()
    changed[0, -5:] = 99
    before, after = (rivals.one_step(series, held=20, runs=2) for series in (CYCLE, changed))
    for model in before:
        assert after[model][:, :-4] == pytest.approx(before[model][:, :-4]), model


def test_measures_are_chosen_by_correlation_and_entropy():
    correlation = np.array([0.0, -0.9, 0.8, 0.1, 0.7, 0.6])
    entropy = np.array([0.0, 3.0, 2.5, 0.5, 2.0, 1.5])
    assert paper.choose(correlation, entropy).tolist() == [1, 2, 4, 5]


def test_spearman_agrees_with_scipy_and_is_zero_for_a_constant():
    measure, attacked = np.array([1.0, 5, 2, 2, 8, 3]), np.array([0, 1, 0, 1, 1, 0], bool)
    found = paper.spearman(np.array([measure, np.ones(6)]), attacked)
    assert found == pytest.approx([spearmanr(measure, attacked).statistic, 0])


def test_the_method_foresees_a_network_that_swells_each_year():
    study = paper.study(next(ring().series([0])), runs=20)
    assert study.risk().tolist() == [0, 0, 0, 1]
    assert study.periods[study.peaks[0][0]] == pytest.approx(4)
    assert study.agreement()[:, [1, 3]].all()


def test_trend_words():
    assert [trend_words(1 - 1j), trend_words(-1 + 1j)] == ["high, rising", "low, falling"]


def test_a_partly_recorded_quarter_is_stepped_over():
    history = History(from_events(table([*campaigns(), attack("Steady", 2012, 1, 9)])))
    (series,) = history.series(history.busiest("spring"))
    assert paper.risk(series, runs=10).round().tolist() == [1, 0, 0, 0]  # From 2012Q2.


def test_a_backtest_starts_from_what_was_known_then():
    whole, cut = ring(), ring(until=2008 * 4 + 3)
    (then,), (now,) = whole.series([0], cut.activity.now), cut.series([0])
    assert paper.study(then, 5).predicted == pytest.approx(paper.study(now, 5).predicted)


def test_ties_need_their_groups_attacks():
    ties = from_table(swelling_ties()[0], "Ring")
    with pytest.raises(TooLittleHistory, match="no dated attack by 'Ring'"):
        History.of_ties(ties, table(campaigns()))
    unnamed = History.of_ties(ties, table([attack(None, 2005, 11)]))
    assert unnamed.activity.counts.sum() == 1


def test_ties_that_outlast_a_busy_record_are_refused():
    events = table([attack("Ring", 2005, month) for month in range(1, 13)] * 10)
    with pytest.raises(TooLittleHistory, match="--until 2005Q4"):
        History.of_ties(from_table(swelling_ties()[0], "Ring"), events)


def test_the_blend_learns_from_earlier_years_only():
    truth, years = np.tile([0.0, 1.0], 100), np.repeat([1.0, 2.0], 100)
    risk = evaluation.blended(np.full(200, 0.5), truth, truth, years)
    assert (risk[:100] == 0.5).all()
    assert np.abs(risk - truth)[100:].max() < 0.2


def test_calibration_error():
    truth = np.array([1.0, 0, 0, 0])
    assert evaluation.calibration_error(truth, np.full(4, 0.25)) == 0
    assert evaluation.calibration_error(truth, np.full(4, 0.75)) == 0.5
