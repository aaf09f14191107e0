import csv
import io
import json

import pytest

from detectors.errors import InputError
from detectors.event_table import to_table
from tests.batch.links.invented import history
from tests.tocsin.running import in_process

GTD = {
    "id": "eventid",
    "year": "iyear",
    "month": "imonth",
    "country": "country_txt",
    "region": "region_txt",
    "city": "city",
    "group": "gname",
    "target_type": "targtype1_txt",
}


@pytest.fixture
def events(tmp_path):
    to_table(history()).select(list(GTD)).rename(GTD).write_csv(tmp_path / "events.csv")
    return tmp_path / "events.csv"


def run(*words):
    done = in_process(*words)
    return list(csv.DictReader(io.StringIO(done.stdout))), done.stderr


def news_file(folder, year):
    post = {"created_at": f"{year}-05-01T00:00:00Z", "text": "Teal Ibis claims a blast in Chile"}
    (folder / "news.jsonl").write_text(json.dumps({"id": "1", **post}))
    return folder / "news.jsonl"


def test_rank_lists_every_node_best_first(events):
    rows, _ = run("rank", events)
    assert list(rows[0]) == ["kind", "name", "score"]
    scores = [float(row["score"]) for row in rows]
    assert scores == sorted(scores, reverse=True)
    assert sum(scores) == pytest.approx(1)
    assert "Unknown" not in {row["name"] for row in rows}


def test_news_lifts_the_group_that_it_names(events, tmp_path):
    def place(*options):
        rows, _ = run("rank", events, "--method", *options)
        return [row["name"] for row in rows].index("Teal Ibis")

    assert place("co", "--news", news_file(tmp_path, 2011)) < place("pagerank")
    plain = tmp_path / "news.txt"
    plain.write_text("In Chile, police blame the Teal Ibis\n\nNothing else, for now\n")
    assert place("co", "--news", plain) < place("pagerank")
    plain.write_bytes("Bogotá".encode("cp1252"))
    with pytest.raises(InputError, match="--encoding"):
        place("co", "--news", plain)


@pytest.mark.parametrize("method", ["learned", "paper"])
@pytest.mark.parametrize(
    ("relation", "columns"),
    [
        ("country", ["country"]),
        ("city", ["country", "city"]),
        ("target", ["target"]),
        ("group", ["other"]),
    ],
)
def test_links_names_its_columns_after_the_relation(events, relation, columns, method):
    rows, _ = run(
        "links", events, "--relation", relation, "--from", 2002, "--all", "--method", method
    )
    assert list(rows[0])[: len(columns) + 2] == ["group", *columns, "score"]
    assert {row["new"] for row in rows} <= {"true", "false"}
    assert all(row["because"] for row in rows)


def test_links_can_keep_to_one_groups_new_links(events):
    rows, said = run(
        "links", events, "--relation", "city", "--group", "grey owl", "--new", "--top", 3
    )
    assert [(row["group"], row["new"]) for row in rows] == [("Grey Owl", "true")] * 3
    assert "within 4 years" in said


def test_a_handful_of_events_gets_rough_scores_and_a_warning(tmp_path):
    path = tmp_path / "few.csv"
    path.write_text("eventid,iyear,country_txt,gname\n1,2010,Peru,=Kite\n2,2010,Chile,Owl\n")
    rows, said = run("links", path, "--plot", tmp_path)
    assert {(row["group"], row["country"]) for row in rows[:2]} == {
        ("'=Kite", "Peru"),
        ("Owl", "Chile"),
    }
    assert "too little history to learn from" in said
    assert "Not every figure" in said
    with pytest.raises(InputError, match="known target type"):
        run("links", path, "--relation", "target")
    with pytest.raises(InputError, match="none to learn from"):
        run("evaluate", "links", path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", 2050], "dated 2050 or later"),
        (["--group", "Gray Owl"], "Did you mean Grey Owl"),
        (["--weights", "rel"], "goes with --method"),
        (["--method", "ra", "--weights", "co"], "needs --news"),
        (["--news", "news.jsonl"], "Only co reads"),
    ],
)
def test_a_mistaken_option_is_explained(events, options, message):
    with pytest.raises(InputError, match=message):
        run("links", events, *options)


def test_evaluate_sets_the_papers_methods_beside_the_default_and_the_trivial_rule(events, tmp_path):
    rows, said = run(
        "evaluate", "links", events, "--until", 2008, "--news", news_file(tmp_path, 2005)
    )
    assert len(rows) == 3 * (2 + 4 * 7)
    assert [row["method"] for row in rows[:3]] == ["learned", "recency", "cn"]
    assert "up to 2008-12" in said
    assert "next 3 years" in said


def test_evaluate_does_not_read_later_news(events, tmp_path):
    news = news_file(tmp_path, 2010)
    rows, said = run(
        "evaluate", "links", events, "--until", 2008, "--news", news, "--table", "correlation"
    )
    assert "co" not in rows[0]
    assert "No usable text" in said


@pytest.mark.parametrize(("table", "column"), [("precision", "ap@30"), ("similarity", "other")])
def test_evaluate_prints_the_papers_other_tables(events, table, column):
    rows, _ = run("evaluate", "links", events, "--table", table)
    assert all(row[column] for row in rows)
    assert {row["method"] for row in rows} >= {"learned", "ra"}


@pytest.mark.parametrize(
    ("command", "figures"),
    [
        (["rank"], {"rank", "rank-correlation", "attacks-by-group"}),
        (["links"], {"links-country", "links-precision"}),
        (["evaluate", "links"], {"rank-correlation", "attacks-by-group", "links-precision"}),
    ],
)
def test_plot_draws_the_figures(events, tmp_path, command, figures):
    run(*command, events, "--plot", tmp_path / "figures")
    assert {path.stem for path in (tmp_path / "figures").glob("*.png")} == figures
