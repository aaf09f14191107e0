import subprocess
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.classify import Classifier
from detectors.classify.methods import METHODS
from detectors.classify.model import Model
from detectors.errors import InputError


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Gunman opens fire inside Zorvath library, police on scene", "attack"),
        ("Rebels abducted three nurses from a clinic near Zorvath", "attack"),
        ("Car bomb outside Zorvath court kills 3 and wounds 6", "attack"),
        ("Car bomb outside Zorvath court kills 4", "severe"),
        ("Car bomb outside Zorvath court kills 3 and wounds 7", "severe"),
        ("Dozens killed as gunmen storm Zorvath hotel", "severe"),
        ("Mass shooting reported at Zorvath mall", "severe"),
        ("Fusillade devant la mairie de Zorvath, deux blessés", "attack"),
        ("Ataque armado en un bar de Zorvath deja doce muertos", "severe"),
        ("Zorvath'ta karakola bombalı saldırı: 2 yaralı", "attack"),
        ("مقتل ١٢ شخصا في تفجير انتحاري قرب سوق", "severe"),
        ("Earthquake kills 300 in Zorvath", "normal"),
        ("Explosion at Zorvath fertilizer plant kills 14", "normal"),
        ("Ten years ago today a bombing killed 52 in Zorvath", "normal"),
        ("Active shooter drill at Zorvath college tomorrow", "normal"),
        ("This new album is the bomb", "normal"),
        ("Trafik kazasında 5 ölü", "normal"),
    ],
)
def test_labels(classifier, text, label):
    assert classifier.read([text])[0].label == label


def test_screen_gives_what_passes_the_gate_whatever_its_label(classifier):
    texts = ["nice day"] * 700 + ["Flood kills 3", "@bomb hello", "Gunmen attack a bus"]
    found = [(n, r.label, r.killed, r.keywords) for n, r in classifier.screen(texts, keywords=True)]
    assert found == [(700, "normal", 3, ("kills",)), (702, "attack", None, ("gunmen", "attack"))]


def test_weights_grow_with_the_matches(classifier):
    [reading] = classifier.read(["Drill: gunmen attack with a grenade, two dead, one wounded"])
    unit = reading.weights[0]
    assert unit > 0
    assert reading.weights == (unit, 3 * unit, 2 * unit)


@given(st.lists(st.text(st.characters()) | st.just("Gunmen kill 3 \ud800"), max_size=5))
def test_a_reading_does_not_depend_on_the_batch(classifier, texts):
    readings = classifier.read(texts)
    assert readings == [classifier.read([text])[0] for text in texts]
    assert all(0 <= reading.score <= 1 for reading in readings)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_tells_the_plain_cases(method):
    texts = ["Gunmen opened fire on a bus", "Earthquake and floods, 2 dead", "hello"]
    classifier = Classifier.load(method=method)
    assert [reading.label for reading in classifier.read(texts)] == ["attack", "normal", "normal"]
    assert classifier.screen(["hello"]) == classifier.read([]) == []


def test_the_default_needs_no_heavy_library():
    script = (
        "import sys; from detectors.classify import Classifier;"
        "Classifier.load().read(['bomb kills 3']);"
        "print([name for name in ('sklearn', 'scipy', 'polars') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_newer_model_is_refused(tmp_path):
    model = Model.load()
    model.header = msgspec.structs.replace(model.header, format=99)
    model.save(tmp_path / "new.npz")
    with pytest.raises(InputError, match="format 99"):
        Classifier.load(tmp_path / "new.npz")


def test_a_model_whose_parts_disagree_is_refused(tmp_path):
    model = Model.load()
    model.weights = model.weights[:5]
    model.save(tmp_path / "cut.npz")
    with pytest.raises(InputError, match="not a model"):
        Classifier.load(tmp_path / "cut.npz")


@pytest.mark.parametrize("content", [b"", b"text", b"PK\x05\x06" + bytes(18), None])
def test_another_file_is_not_taken_for_a_model(tmp_path, content):
    path = tmp_path / "other.npz"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"other\.npz"):
        Classifier.load(path)
