import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy

from batch.grades import analyse
from batch.grades.entropy import entropy_weights
from batch.grades.evaluate import compare
from batch.grades.fit import fit
from batch.grades.indicators import indicators
from batch.grades.methods import by_default
from batch.grades.paper import grade_as_printed
from batch.outcome import TooLittleHistory
from detectors.event_table import to_table
from detectors.events import Event
from detectors.hazard import Grader
from tests.batch.invented_attacks import attacks

EVENTS = attacks(3000)
HISTORY = to_table(EVENTS)


def test_the_agent_the_worker_and_the_command_agree():
    outcome = analyse(HISTORY, None)
    by_agent = Grader(json.loads(json.dumps(outcome.model))).grade(EVENTS)
    by_command = by_default(HISTORY)
    assert [(e.grade, e.score) for e in by_agent] == by_command.select("grade", "score").rows()
    mapped = outcome.tables["map"].join(by_command, on="id")
    assert mapped.height >= 2000
    assert (mapped["grade"] == mapped["grade_right"]).all()
    assert outcome.tables["counts"].rows() == sorted(by_command["grade"].value_counts().rows())


@settings(max_examples=15)
@given(st.integers(1, 2999), st.integers(1, 1000))
def test_refits_are_stable(size, seed):
    before = fit(HISTORY.head(size))
    after = fit(pl.concat([HISTORY, to_table(attacks(500, seed))]), before)
    old, new = (Grader(model).grade_table(HISTORY)["grade"] for model in (before, after))
    assert (old == new).mean() >= 0.98
    assert (old - new).abs().max() <= 1


@settings(max_examples=15)
@given(st.integers(1, 500), st.integers(1, 20))
def test_more_victims_lower_no_grade_even_across_a_refit(more, every):
    extra = more * (pl.int_range(pl.len()) % every == 0)
    worse = HISTORY.with_columns(pl.col("killed") + extra)
    assert (by_default(worse)["grade"] <= by_default(HISTORY)["grade"]).all()


def test_a_few_more_events_leave_the_model_as_it_was():
    before = fit(HISTORY.head(2950))
    assert fit(HISTORY, before) == before != fit(HISTORY)


def test_what_is_rare_in_a_history_counts_for_more():
    common = HISTORY.with_columns(suicide=pl.int_range(pl.len()) % 2 == 0)
    assert fit(common)["points"]["suicide"] < fit(HISTORY)["points"]["suicide"]


def test_a_short_history_is_summarised_with_the_usual_weights():
    outcome = analyse(to_table([Event("1", year=2020, month=3, lat=1, lon=2), Event("2")]), None)
    assert outcome.model["points"] == Grader().points
    assert outcome.tables["map"].select("date", "reasons").rows() == [("2020-03", "toll unknown")]
    assert "usual weights" in outcome.accuracy
    with pytest.raises(TooLittleHistory):
        analyse(to_table([]), None)


def test_entropy_weights_agree_with_scipy():
    values = np.random.default_rng(0).exponential(size=(40, 3))
    redundancy = 1 - entropy(values - values.min(axis=0), base=40)
    found = entropy_weights(np.column_stack([values, np.ones(40)]))
    assert found == pytest.approx([*(redundancy / redundancy.sum()), 0])


def test_the_indicators_are_coded_as_the_paper_says():
    events = [
        Event("1", country="France", city="Paris", killed=5, attackers_killed=2, region="A"),
        Event("2", country="Kenya", city="Mwitu", province="Mwitu", damage=1, region="A"),
        Event("3", country="Kenya", city="Unknown", province="Unknown", region="B"),
        Event("4"),
    ]
    table = indicators(to_table(events))
    assert table.width == 14
    assert table.select("country", "city", "nkill", "propextent", "region").rows() == [
        (2, 3, 3, 0, 0.5),
        (1, 2, None, 3, 0.5),
        (1, 1, None, 0, 0.25),
        (None, 1, None, 0, None),
    ]


def test_the_papers_method_orders_five_clusters_and_drops_incomplete_events():
    events = pl.concat([HISTORY, to_table([Event("bare")])]).with_columns(extended=None)
    paper = grade_as_printed(events)
    assert paper.left_out == ["extended"]
    assert paper.graded["id"].equals(HISTORY["id"])
    assert paper.clusters["grade"].to_list() == [1, 2, 3, 4, 5]
    assert paper.clusters["score"].is_sorted(descending=True)
    assert paper.weights["weight"].sum() == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize("size", [0, 1, 10])
def test_the_papers_method_says_when_it_has_too_little(size):
    with pytest.raises(TooLittleHistory, match="needs 20"):
        grade_as_printed(HISTORY.head(size))
    assert not compare(HISTORY.head(size))["paper"][0]


def test_the_default_follows_casualties_better_than_the_others():
    row = compare(HISTORY).filter(measure="rank correlation with casualties").row(0, named=True)
    assert row["default"] > max(0.8, row["paper"], row["deaths_only"])


def test_a_source_that_counts_only_the_dead_can_be_evaluated():
    table = compare(HISTORY.with_columns(wounded=pl.lit(None, pl.Int32)))
    assert table.filter(measure="no casualty in grades 1 and 2")["default"].item() == 0
