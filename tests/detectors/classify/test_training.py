import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.classify import Classifier
from detectors.classify.model import Model
from detectors.classify.training import recipe
from detectors.classify.training.example import Example
from detectors.classify.training.fitting import fit
from detectors.classify.training.invented import invented_examples
from detectors.classify.training.measuring import figures
from detectors.classify.training.paper import ternary_search
from detectors.errors import InputError
from detectors.records import Reading
from tests.detectors.classify.invented_posts import labelled

EXAMPLES = [Example(text, label, text) for text, label in labelled()]


@given(st.floats(0, 1))
def test_ternary_search_finds_the_peak(peak):
    assert ternary_search(lambda x: -abs(x - peak)) == pytest.approx(peak, abs=0.001)


def test_a_fitted_model_learns_words_but_no_names(matcher):
    model = fit(EXAMPLES, matcher)
    assert "movie" in model.header.features
    assert "zorvath" not in str(model.header.features)
    texts = ["Car bomb at a cafe, 9 killed and 12 wounded", "Flood at a cafe, 9 dead"]
    for method in ("svm", "knn", "paper-svm", "paper-knn"):
        readings = Classifier(model, matcher, method).read(texts)
        assert [reading.label for reading in readings] == ["severe", "normal"]


def test_one_label_alone_is_refused(matcher):
    with pytest.raises(InputError, match="there are 0 and"):
        fit([example for example in EXAMPLES if example.label == "normal"], matcher)


def test_two_recordings_are_enough_to_fit(matcher):
    examples = [Example(e.text, e.label, str(e.label == "normal")) for e in EXAMPLES]
    classifier = Classifier(fit(examples, matcher), matcher)
    assert classifier.read(["Gunmen opened fire at the cafe"])[0].label == "attack"


def test_every_bundled_line_expands():
    examples = list(invented_examples())
    assert not [example.text for example in examples if set(example.text) & set("{}|")]
    assert examples == list(invented_examples())


def test_figures_count_attack_and_severe_as_one():
    given = [Reading(label, float(label != "normal"), (0, 0, 0)) for label in ("attack",) * 3]
    found = figures(["severe", "attack", "normal"], given)
    assert found == pytest.approx(
        {"accuracy": 1 / 3, "precision": 2 / 3, "recall": 1, "f1": 0.8, "brier": 1 / 3}, abs=1e-4
    )


@pytest.fixture
def corpora(tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "invented_examples", lambda: EXAMPLES)

    def write(name, rows):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))

    names = ["alpha_2001", "beta_2002", "cairo_2019"]
    rows = []
    for name in names:
        posts = [
            {"text": f"Gunmen attack gate {n} of {name}", "created_at": "2001-01-01T01:00:00Z"}
            for n in range(7)
        ]
        write(f"attacks/{name}.jsonl.gz", posts)
        rows += [{"text": post["text"], "group": "attack"} for post in posts]
    rows += [
        {"text": f"{g} 2 dead", "group": g} for g in ("ordinary", "figurative", "other_crisis")
    ]
    write("labelled.jsonl.gz", rows)
    write("ordinary.jsonl.gz", [{"text": "hello"}])
    onsets = "".join(f"{name},2001-01-01T00:00:00Z\n" for name in names)
    (tmp_path / "attacks.csv").write_text(f"name,onset\n{onsets}")
    return tmp_path


def test_the_recipe_leaves_out_what_it_is_told_and_what_it_may_not_use(corpora):
    def attacks_fitted(*options):
        recipe.main([str(corpora), "--out", str(corpora / "m.npz"), *options])
        return Model.load(corpora / "m.npz").neighbour_is_attack.sum()

    bundled = sum(example.label != "normal" for example in EXAMPLES)
    assert attacks_fitted() == bundled + 14
    assert attacks_fitted("--without", "alpha_2001") == bundled + 7
    with pytest.raises(SystemExit, match="No such recording: gamma"):
        attacks_fitted("--without", "gamma")


def test_the_recipe_measures_each_method(corpora, capsys):
    recipe.main([str(corpora), "--measure"])
    lines = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [line[0] for line in lines[1:5]] == ["svm", "knn", "paper-svm", "paper-knn"]
    assert lines[1][1] == "1.0000"
