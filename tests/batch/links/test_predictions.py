from contextlib import suppress

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from batch import links, rank
from batch.links import blocks, predict
from batch.links.backtest import compare
from batch.links.logistic import fit
from batch.links.methods import PREDICTED, Method
from batch.links.predict import Predictor
from batch.outcome import TooLittleHistory
from batch.periods import Timeline, trial
from detectors.errors import InputError
from detectors.event_table import to_table
from detectors.events import Event
from tests.batch.links.invented import history, scraps

EVENTS = to_table(history())


def predictor(events=EVENTS, kind="city", since=None):
    return Predictor(Timeline.of(events).since(since), kind, Method())


@pytest.mark.parametrize("kind", PREDICTED)
def test_the_ranker_beats_recency_and_sees_new_links_coming(kind):
    split = trial(to_table(history(1500)), None, 2008, 3)
    learned, recency = compare(split, kind, [Method(), Method("recency")]).to_dicts()
    assert learned["auc"] > recency["auc"]
    assert learned["average_precision"] > recency["average_precision"]
    assert learned["auc_new"] > 0.6


def test_later_events_change_no_prediction():
    seen = EVENTS.filter(pl.col("year") <= 2008)
    hidden = Predictor(trial(EVENTS, 2000, 2008, 3).past, "city", Method())
    assert_frame_equal(hidden.every(), predictor(seen, since=2000).every())


def test_the_order_of_the_rows_does_not_matter():
    key = ["group", "country", "other"]
    forward, backward = predictor().every(), predictor(EVENTS.reverse()).every()
    assert_frame_equal(forward.sort(key), backward.sort(key), abs_tol=1e-4)


def test_the_fit_recovers_a_known_model_from_weighted_rows():
    x = np.tile(np.linspace(-3, 3, 50), 2)
    outcomes, chance = np.repeat([1, 0], 50), 1 / (1 + np.exp(1 - 2 * x))
    rows = np.column_stack([np.zeros(100), x])
    model = fit(rows, outcomes, 10_000 * np.where(outcomes, chance, 1 - chance))
    assert (model.weights[1], model.intercept) == pytest.approx((2, -1), abs=0.02)


def test_new_means_never_recorded_even_before_the_network_starts():
    abroad = Event("old", 2000, 1, group="Red Heron", country="Chile")
    events = pl.concat([EVENTS, to_table([abroad])])
    found = predictor(events, "country", since=2005).every(group="red heron")
    new = dict(found.select("other", "new").iter_rows())
    assert (new["Kenya"], new["Chile"], new["Peru"]) == (False, False, True)


def test_the_reasons_are_true_of_the_events():
    found = predictor().every(group="Teal Kite")
    own = EVENTS.filter(group="Teal Kite")
    best = found.filter(new=False).row(0, named=True)
    there = own.filter(country=best["country"], city=best["other"])
    assert best["because"] == (
        f"{there.height} attacks by this group, the latest in {there['year'].max()}"
    )
    fresh = found.filter("new").row(0, named=True)
    assert f"made {own.filter(country=fresh['country']).height} attacks in this" in fresh["because"]


def test_a_dormant_group_does_not_head_the_list():
    gone = [Event(f"g{n}", 2000, 1, group="Old Guard", country="Peru") for n in range(30)]
    found = predictor(pl.concat([EVENTS, to_table(gone)]), "country")
    assert "Old Guard" not in found.best(10)["group"]


@pytest.mark.parametrize("kind", ["city", "group"])
def test_keeping_the_best_block_by_block_equals_sorting_everything(kind, monkeypatch):
    scored = predictor(kind=kind)
    everything = scored.every()
    monkeypatch.setattr(blocks, "CELLS_A_BLOCK", 1)
    monkeypatch.setattr(predict, "MOST_ROWS", 7)
    cut = scored.every()
    assert_frame_equal(cut, everything.head(7))
    assert "highest scores are listed" in list(scored.remarks(cut))[-1]


def test_groups_are_compared_once_each_and_only_as_similar():
    pairs = predictor(kind="group").every()
    assert pairs.filter(pl.col("group") >= pl.col("other")).is_empty()
    best = pairs.row(0, named=True)
    homes = {EVENTS.filter(group=best[end])["country"].mode()[0] for end in ("group", "other")}
    assert best["because"].startswith(f"similar records: attacks in {homes.pop()}")
    assert not homes


def test_too_many_pairs_are_refused(monkeypatch):
    monkeypatch.setattr(predict, "MOST_PAIRS", 100)
    with pytest.raises(InputError, match="more than 100 pairs"):
        predictor()


@given(
    scraps,
    st.sampled_from([*PREDICTED, "group"]),
    st.sampled_from([Method(), Method("jc", "rel"), Method("aa")]),
    st.booleans(),
)
def test_any_scrap_of_history_gives_scores_or_a_plain_message(events, kind, method, only_new):
    with suppress(TooLittleHistory):
        found = Predictor(Timeline.of(to_table(events), 120), kind, method).best(50, only_new)
        assert found["score"].is_finite().all()
        assert found["score"].is_sorted(descending=True)
        assert found["because"].null_count() == 0
        assert method.name != "learned" or found["score"].is_between(0, 1).all()


@given(scraps)
def test_the_analyses_cope_with_any_scrap_of_history(events):
    for analyse in (rank.analyse, links.analyse):
        with suppress(TooLittleHistory):
            assert analyse(to_table(events * 5)).accuracy


def test_the_analyses_publish_tables_and_measured_accuracy():
    outcome = links.analyse(EVENTS)
    assert set(outcome.tables["links"]["relation"]) == {*PREDICTED, "group"}
    assert "4 years held back" in outcome.accuracy
    outcome = rank.analyse(EVENTS, [("Kenya", "Red Heron", 4)])
    ranks = outcome.tables["ranks"]
    assert ranks.filter(kind="group")["name"][0] == "Red Heron"
    assert ranks.columns == ["kind", "name", "score", "in_the_news"]
    assert "Town 0, Kenya" in ranks["name"]
    assert {"Town 0", "Red Heron"} < set(outcome.model["names"])
    assert "correlation of 0." in outcome.accuracy
