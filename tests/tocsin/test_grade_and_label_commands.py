import csv

import polars as pl
import pytest

from detectors.event_table import to_table
from tests.batch.invented_attacks import attacks, blanked, circles
from tests.tocsin.running import tocsin

GTD_NAMES = {
    "id": "eventid",
    "year": "iyear",
    "country": "country_txt",
    "city": "city",
    "lat": "latitude",
    "lon": "longitude",
    "attack_type": "attacktype1_txt",
    "weapon_type": "weaptype1_txt",
    "killed": "nkill",
    "wounded": "nwound",
}
GTD = to_table(attacks(200)).select(*GTD_NAMES).rename(GTD_NAMES)


def run(*words, given):
    return tocsin(*words, input=given if isinstance(given, str) else given.write_csv(), check=False)


def rows(done):
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(done.stdout.splitlines()))


def test_grade_names_its_reasons_and_draws_what_it_can(tmp_path):
    events = "eventid,iyear,nkill,nwound,suicide\n=1+1,2020,120,3,1\nb,2020,0,0,0\nc,2020,,,\n"
    done = run("grade", "-", "--plot", tmp_path / "new", given=events)
    assert [(row["eventid"], row["grade"], row["reasons"]) for row in rows(done)] == [
        ("'=1+1", "1", "120 killed, 3 wounded; suicide attack"),
        ("b", "5", "no victims killed or wounded"),
        ("c", "4", "toll unknown"),
    ]
    assert "Only the default method is drawn" in done.stderr
    assert (tmp_path / "new/grades-by-toll.png").read_bytes().startswith(b"\x89PNG")


def test_grade_by_the_paper_says_what_it_leaves_out(tmp_path):
    done = run(
        "grade", "-", "--method", "paper", "--plot", tmp_path, given=blanked(GTD, 10, "nkill")
    )
    assert {row["grade"] for row in rows(done)} == set("12345")
    assert "drops the 20 events" in done.stderr
    assert "left out: extended" in done.stderr
    assert len(list(tmp_path.glob("grades-*.png"))) == 3


def test_evaluate_grades_sets_the_methods_side_by_side():
    first = rows(run("evaluate", "grades", "-", given=GTD))[0]
    assert first == {
        "measure": "events graded",
        "default": "1.0",
        "paper": "1.0",
        "deaths_only": "1.0",
    }


def test_label_events_fills_in_the_types_of_records():
    found = rows(run("label", "events", "-", given=blanked(GTD, 10, "attacktype1_txt")))
    assert [(row["id"], row["label"]) for row in found] == GTD["eventid", "attacktype1_txt"].rows()
    assert sum(row["inferred"] == "true" for row in found) == 20


def test_label_events_reads_a_table_as_a_spreadsheet_saves_it(tmp_path):
    truth = pl.DataFrame({"ID": range(80), "Label": ["Arson"] * 40 + ["Bombing"] * 40})
    links = tmp_path / "links.csv"
    pl.DataFrame({"Source": range(79), "Target": range(1, 80)}).remove(Source=39).write_csv(links)
    saved = "Invented attacks;\n\n" + blanked(truth, 4, "Label").write_csv(separator=";")
    done = run("label", "events", "-", "--links", links, "--method", "loc", given=saved)
    assert [row["label"] for row in rows(done)] == truth["Label"].to_list()
    assert "Belief propagation converged" in done.stderr


def test_label_relations_gives_every_probability_on_request():
    found = rows(run("label", "relations", "-", "--all", given=blanked(circles())))
    first = [row for row in found if row["id"] == "0"]
    assert (len(first), first[0]["label"]) == (3, "family")
    assert sum(float(row["probability"]) for row in first) == pytest.approx(1, abs=0.001)


def test_evaluate_labels_prints_the_papers_tables():
    found = rows(run("evaluate", "labels", "-", "--folds", 3, given=circles(["a", "b"])))
    accuracy = {(row["experiment"], row["method"]): float(row["accuracy"]) for row in found}
    assert accuracy["all labels", "commonest label"] == 0.5
    assert min(accuracy["all labels", method] for method in ("default", "dyad", "triad")) > 0.8
    assert ("a or not", "flat") in accuracy


@pytest.mark.parametrize(
    ("words", "given", "cause"),
    [
        (["relations"], '{"id": "1", "author": "someone", "text": "a post"}\n', "lack source"),
        (["events", "--method", "loc"], "id,label\n1,a\n2,b\n3,\n", "needs links"),
    ],
)
def test_the_wrong_input_gets_its_cause(words, given, cause):
    done = run("label", *words, "-", given=given)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
