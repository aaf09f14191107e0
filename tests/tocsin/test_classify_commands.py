import csv
import io
import json

import pytest

from detectors.errors import InputError
from tests.detectors.classify.invented_posts import labelled
from tests.tocsin.running import in_process


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = ["Gunmen kill 5 and wound two at a market", "Lovely day", "Kaboomski at the market"]
    lines = (json.dumps({"id": str(n), "text": text}) for n, text in enumerate(texts))
    (tmp_path / "posts.jsonl").write_text("\n".join(lines))
    with (tmp_path / "labelled.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [("Text", "Label"), *((text, label.title()) for text, label in labelled())]
        )
    return tmp_path


def run(command):
    return in_process(*command.split()).stdout


def classify(options=""):
    return [json.loads(line) for line in run(f"classify posts.jsonl {options}").splitlines()]


def test_classify_gives_a_line_a_post():
    first, second, _ = classify()
    assert (first["id"], first["label"], first["killed"], first["wounded"]) == ("0", "severe", 5, 2)
    assert second == {
        "id": "1",
        "label": "normal",
        "score": 0,
        "weights": [0, 0, 0],
        "killed": None,
        "wounded": None,
        "keywords": [],
    }


def test_a_terminal_gets_a_table(monkeypatch):
    monkeypatch.setattr("tocsin.commands.classify.on_terminal", lambda: True)
    table = run("classify posts.jsonl")
    assert "severe" in table
    assert "Lovely day" in table


def test_the_lexicon_comes_from_a_flag_or_the_settings(folder):
    (folder / "own.toml").write_text('[attack]\nbombing = "kaboomski"')
    assert classify()[2]["label"] == "normal"
    assert classify("--lexicon own.toml")[2]["label"] == "attack"
    (folder / "tocsin.toml").write_text('[detector]\nlexicon = "own.toml"')
    assert classify()[2]["label"] == "attack"


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="paper-knn"):
        classify("--method forest")


@pytest.mark.parametrize("options", ["", "--alone"])
def test_a_trained_model_is_used(options):
    run(f"train labelled.csv --out own.npz {options}")
    own = classify("--model own.npz")
    assert own[0]["label"] == "severe"
    assert own[0]["score"] != classify()[0]["score"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\nbomb,maybe\n", "'maybe'"),
        ("text,verdict\nbomb,attack\n", "needs the columns"),
        ("text,label\nbomb,\n", "no post with both"),
        ("text,label\nbomb,attack\n", "Training needs"),
    ],
)
def test_a_bad_labelled_file_is_explained(folder, content, message):
    (folder / "bad.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        run("train bad.csv --alone")
    assert not (folder / "model.npz").exists()


def test_train_does_not_write_over_its_input():
    with pytest.raises(InputError, match="a file of its own"):
        run("train labelled.csv --out labelled.csv")


def test_evaluate_compares_the_four_methods_and_draws(folder):
    output = run("evaluate posts labelled.csv --alone --folds 2 --plot figures")
    rows = list(csv.DictReader(io.StringIO(output)))
    assert [row["method"] for row in rows] == ["svm", "knn", "paper-svm", "paper-knn"]
    for row in rows:
        assert sum(int(count) for name, count in row.items() if "_as_" in name) == len(labelled())
        assert float(row["f1"]) > 0.9
    drawn = {
        path.name for path in (folder / "figures").iterdir() if path.read_bytes()[1:4] == b"PNG"
    }
    assert drawn == {"confusion.png", "scatter.png", "pie.png", "map.png"}


def test_evaluate_measures_the_shipped_model_as_it_is():
    [row] = csv.DictReader(io.StringIO(run("evaluate posts labelled.csv --no-refit --method svm")))
    assert row["severe_as_severe"] == "24"
