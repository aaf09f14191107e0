import numpy as np
import polars as pl
import pytest

from batch.labels import analyse
from batch.labels.features import encode
from batch.labels.markov import Training
from batch.labels.methods import infer
from batch.labels.records import record_task
from batch.labels.tables import event_task, relation_task, with_links
from batch.outcome import TooLittleHistory
from detectors.errors import InputError
from detectors.event_table import to_table
from detectors.events import Event
from tests.batch.invented_attacks import attacks, blanked, circles


def answers(task, method="default", **training):
    return task.answers(infer(task.network, method, Training(**training)))


@pytest.mark.parametrize(
    ("method", "objective"),
    [
        *[(method, "pseudo-likelihood") for method in ("default", "dyad", "triad")],
        ("triad", "likelihood"),
    ],
)
def test_known_labels_are_evidence_for_their_neighbours(method, objective):
    found = answers(relation_task(blanked(circles())), method, objective=objective)
    assert found.select("id", "label").equals(circles().select("id", "label"))
    assert found["inferred"].equals(blanked(circles())["label"].is_null())
    assert (found.filter(~pl.col("inferred"))["probability"] == 1).all()


def test_the_flat_model_does_not_see_the_neighbours():
    found = answers(relation_task(blanked(circles())), "flat")
    assert found.filter("inferred")["label"].n_unique() == 1


def test_neither_ids_nor_row_order_give_a_label_away():
    numbers = list(map(str, range(200)))
    table = pl.DataFrame({"row": numbers, "id": numbers, "label": ["a"] * 100 + ["b"] * 100})
    assert answers(event_task(blanked(table))).filter("inferred")["probability"].max() < 0.55


@pytest.mark.parametrize("method", ["default", "dyad", "triad"])
def test_a_relation_can_have_several_labels(method):
    truth = circles(["family;colleague", "colleague", "contact"])
    found = answers(relation_task(blanked(truth)), method)
    expected = truth.select("id", pl.col("label").str.split(";")).explode("label")
    assert sorted(found.select("id", "label").rows()) == sorted(expected.rows())


@pytest.mark.parametrize("method", ["default", "loc", "loc+org"])
def test_linked_events_share_their_type(method):
    truth = pl.DataFrame({"id": map(str, range(120)), "label": ["a"] * 60 + ["b"] * 60})
    pairs = [(str(n), str(n + 1), "loc_org") for n in range(119) if n != 59]
    links = pl.DataFrame(
        [*pairs, ("0", "nobody", "loc")], ["source", "target", "kind"], orient="row"
    )
    task, strays = with_links(event_task(blanked(truth)), links)
    assert answers(task, method)["label"].equals(truth["label"])
    assert strays == 1


def test_letter_case_makes_no_new_class_and_given_labels_are_kept():
    table = pl.DataFrame({"label": ["Arson", "Arson", "ARSON", "Bombing", "unknown"]})
    task = event_task(table)
    assert task.classes.to_list() == ["Arson", "Bombing"]
    assert answers(task)["label"].to_list() == ["Arson", "Arson", "ARSON", "Bombing", "Arson"]


def test_numbers_categories_and_words_become_features():
    table = pl.DataFrame(
        {
            "flag": ["1", "0", None, "1"],
            "size": ["1,5", "1.5", "900", "inf"],
            "kind": ["Van", "van", "only once", None],
            "notes": ["a van blew up by the gate", "we heard it as it blew", None, None],
        }
    )
    flag, van, blew, size = encode(table, 4).toarray().T.tolist()
    assert (flag, van, blew) == ([1, 0, 0, 1], [1, 1, 0, 0], [0.5, 0.5, 0, 0])
    assert size == pytest.approx([0, 0, np.sqrt(3), 0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": pl.lit("7")}, "Row 2 below the header repeats"),
        ({"target": pl.col("source")}, "same actor"),
        ({"source": pl.lit(None, pl.String)}, "lacks a source"),
        ({"label": pl.lit("family")}, "at least two labels"),
        ({"label": pl.lit(None, pl.String)}, "at least two labels"),
        ({"label": pl.col("id")}, "135 different labels"),
        ({"source": pl.lit("a"), "target": pl.lit("b")}, "One pair of actors has 135 rows"),
    ],
)
def test_a_faulty_network_is_refused_with_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        relation_task(circles().with_columns(**change))


def test_records_are_linked_by_city_and_by_known_group():
    def event(id, country, city, group):
        return Event(id, country=country, city=city, group=group, attack_type=id)

    events = [
        *[event(id, "Libya", "Tripoli", "Red Heron") for id in "ab"],
        *[event(id, "Lebanon", "Tripoli", "Unknown") for id in "cd"],
        *[event(id, "Libya", "Unknown", "Red Heron") for id in "ef"],
    ]
    task = record_task(to_table(events))
    linked = {
        kind: sorted("".join(sorted(task.ids.gather(pair))) for pair in pairs)
        for kind, pairs in task.network.links.items()
    }
    assert linked == {"loc": ["ab", "cd"], "loc+org": ["ab"]}


@pytest.mark.parametrize("missing", [None, "Unknown"])
def test_the_worker_fills_in_only_missing_types(missing):
    truth = to_table(attacks(400))
    gaps = blanked(truth, 10, "attack_type").with_columns(
        pl.col("attack_type").fill_null(pl.lit(missing, pl.String))
    )
    outcome = analyse(gaps)
    types = outcome.tables["types"]
    expected = truth.gather_every(10).select("id", "attack_type")
    assert sorted(types.select("id", "attack_type").rows()) == sorted(expected.rows())
    assert types["inferred"].all()
    assert "about 100% to be right" in outcome.accuracy
    assert analyse(gaps.reverse()).tables["types"].equals(types)


def test_the_worker_has_nothing_to_fill_or_too_little_to_learn_from():
    events = to_table(attacks(40))
    assert analyse(events).tables["types"].is_empty()
    with pytest.raises(TooLittleHistory, match="needs 100 events"):
        analyse(blanked(events, 4, "attack_type"))
