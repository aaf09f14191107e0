import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from batch.forecast import analyse, calibrated
from batch.forecast.activity import from_events
from batch.forecast.backtest import brier
from batch.forecast.features import describe
from batch.forecast.series import History
from batch.outcome import TooLittleHistory
from tests.batch.forecast.invented import attack, campaigns, table


def risks(rows):
    found = analyse(table(rows)).tables["risk"]
    return dict(found.group_by("group").agg("risk").iter_rows())


def test_tables_cover_the_active_groups():
    outcome = analyse(table(campaigns()))
    risk, history, spectrum = (outcome.tables[name] for name in ("risk", "history", "spectrum"))
    assert risk.columns == ["group", "quarter", "risk", "level"]
    assert risk["quarter"].head(4).to_list() == ["2012Q1", "2012Q2", "2012Q3", "2012Q4"]
    assert set(risk["group"]) == {"Steady", "Spring", "Faded", *(f"Cell {n}" for n in range(4))}
    assert set(risk.filter(group="Steady")["level"]) == {"high"}
    assert set(risk.filter(group="Faded")["level"]) == {"low"}
    assert history.filter(group="Spring")["attacks"].tail(4).to_list() == [0, 2, 0, 0]
    assert spectrum.filter(group="Spring").sort("power")["period_years"][-1] == 1
    assert "Tried on 2007Q1 to 2011Q4" in outcome.accuracy


def test_the_wavelet_finds_a_season_that_decay_cannot():
    rows = [
        attack(f"Band {n}", year, n % 12 + 1, 31) for n in range(48) for year in range(2000, 2012)
    ]
    backtest = History(from_events(table(rows))).backtest(2)
    truth = backtest.truth()
    assert brier(truth, backtest.default()) < brier(truth, backtest.default("decayed")) / 3


def test_risk_is_calibrated_where_the_true_chance_is_known():
    random, chances = np.random.default_rng(1), np.repeat([0.2, 0.5, 0.8], 30)
    rows = [
        attack(f"Band {n}", year, month, 30)
        for n, chance in enumerate(chances)
        for year in range(2000, 2012)
        for month in (3, 6, 9, 12)
        if random.random() < chance
    ]
    found = risks(rows)
    for start in (0, 30, 60):
        given_risk = [found[f"Band {n}"] for n in range(start, start + 30) if f"Band {n}" in found]
        assert np.mean(given_risk) == pytest.approx(chances[start], abs=0.08)


@pytest.mark.parametrize("last_month", [10, 12])
def test_later_events_change_no_earlier_forecast(last_month):
    def forecast_in_2007(last_year, *more):
        rows = [
            row for row in campaigns() if (row["year"], row["month"]) <= (last_year, last_month)
        ]
        activity = from_events(table([*rows, *more]))
        return calibrated.forecast(activity, describe(activity), 2007 * 4 + 3 - activity.first)

    later = [attack("Later", 2008, 1, country="Aland"), attack("Cell 0", 2008, None)]
    assert forecast_in_2007(2011, *later) == pytest.approx(forecast_in_2007(2007), abs=1e-5)


def test_a_barely_begun_quarter_is_not_a_lull():
    whole, begun = risks(campaigns()), risks([*campaigns(), attack("Unknown", 2012, 1, 2)])
    assert np.mean(begun["Steady"]) == pytest.approx(np.mean(whole["Steady"]), abs=0.03)


def test_a_missing_year_is_not_a_lull():
    busy = campaigns() * 5
    holed = [row for row in busy if row["year"] != 2010]
    assert risks(holed)["Steady"] == pytest.approx(risks(busy)["Steady"], abs=0.03)
    outcome = analyse(table(holed))
    assert "unrecorded: 4, from 2010Q1" in outcome.accuracy
    assert not outcome.tables["history"]["quarter"].str.starts_with("2010").any()


def test_an_unknown_month_lists_its_group_but_fills_no_quarter():
    outcome = analyse(table([*campaigns(), attack("Vague", 2010, None, None)]))
    assert outcome.tables["risk"].filter(group="Vague")["level"].to_list() == ["low"] * 4
    assert outcome.tables["history"].filter(group="Vague")["attacks"].sum() == 0
    assert "month is unknown: 1." in outcome.accuracy


def test_a_joint_attack_counts_once_for_each_group():
    joint = attack("Host", 2011, 6, group2="Guest", group3="Host")
    history = analyse(table([*campaigns(), joint])).tables["history"]
    assert [history.filter(group=name)["attacks"].sum() for name in ("Host", "Guest")] == [1, 1]


def test_other_is_forecast_but_nobody_is_not():
    found = risks(
        [*campaigns(), attack("Other", 2011, 6), attack("Unaffiliated Individual(s)", 2011, 6)]
    )
    assert set(found) - set(risks(campaigns())) == {"Other"}


def test_a_mistyped_year_does_not_move_the_forecast():
    assert risks([*campaigns(), attack("Steady", 2111, 1)]) == risks(campaigns())


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "there are none"),
        ([attack("Vague", 2000, None)], "a year and a month"),
        (campaigns(2010, 2011), "12 quarters .* there are 8"),
        ([attack("Unknown", year, 1) for year in range(2000, 2010)], "named groups"),
    ],
)
def test_too_little_history(rows, cause):
    with pytest.raises(TooLittleHistory, match=cause):
        analyse(table(rows))


def test_a_short_history_claims_no_accuracy():
    assert "not measured yet" in analyse(table(campaigns(2009, 2011))).accuracy


def test_the_logistic_fit_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    features, weight = random.standard_normal((500, 3)), random.random(500)
    truth = random.random(500) < calibrated.sigmoid(features @ [2, -1, 0])
    theirs = LogisticRegression(C=0.5, fit_intercept=False).fit(features, truth, weight)
    ours = calibrated.fit_logistic(features, truth, weight, np.zeros(500), ridge=2)
    assert ours == pytest.approx(theirs.coef_[0], abs=0.01)


any_attack = st.builds(
    attack,
    st.sampled_from(["A", "B", "C", "Unknown", None]),
    st.integers(2000, 2009),
    st.none() | st.integers(1, 12),
    st.none() | st.integers(1, 31),
    country=st.sampled_from(["Vesland", None]),
)


@settings(max_examples=30)
@given(st.lists(any_attack, min_size=15, max_size=60))
def test_any_history_gives_probabilities_in_any_order_or_a_message(rows):
    try:
        outcome = analyse(table(rows))
    except TooLittleHistory:
        return
    risk = outcome.tables["risk"]
    assert risk["risk"].is_between(0, 1).all()
    assert outcome.tables["spectrum"].select(pl.col("power").is_finite().all()).item()
    assert analyse(table(rows[::-1])).tables["risk"].equals(risk)
