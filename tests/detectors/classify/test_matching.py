import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.classify.features import Columns, features
from detectors.classify.lexicon import read_lexicon
from detectors.classify.matching import Matcher
from detectors.errors import InputError


def concepts(matcher, text):
    [passage] = matcher.passages([text])
    return [keyword.concept for keyword in passage.keywords.values() if keyword.opens_gate]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a BOMB!", ["BOMB"]),
        ("Bombay is bombastic", []),
        ("Kidnappings rise", ["ABDUCTION"]),
        ("#ZorvathBlast", ["BLAST"]),
        ("#zorvathshooting", ["SHOOTING"]),
        ("#ZVTshooting", ["SHOOTING"]),
        ("#ShotsFired", ["GUNFIRE"]),
        ("#photobomb", []),
        ("@bomb_fan https://example.org/attack", []),
        ("VOITURE PIEGEE", ["BOMBING"]),
        ("voiture pie\u0301ge\u0301e", ["BOMBING"]),
        ("SİLAHLI SALDIRI", ["GUNFIRE"]),
        ("güzel oldu", []),
        ("adam öldü", ["KILLED"]),
        ("see you Tue", []),
        ("والتَّفجيـــر", ["BOMBING"]),
        ("car   bomb", ["BOMBING"]),
        ("💥bomb💥", ["BOMB"]),
        ("we had a blast", []),
        ("heart attack", []),
    ],
)
def test_keywords_match_whole_words_in_any_spelling(matcher, text, expected):
    assert concepts(matcher, text) == expected
    assert not expected or matcher.candidates(["hello", text, "bye"]) == [1]


def test_matches_are_counted_by_category(matcher):
    passages = matcher.passages(["Drill: gunmen attack a school, two dead", "", "a bomb"])
    assert passages.counts.tolist() == [[1, 2, 1], [0, 0, 0], [0, 1, 0]]


def test_features_are_words_neighbours_and_concepts(matcher):
    [found] = features(matcher.passages(["Zorvath car bomb, zorvath car bomb"]))
    words = {"zorvath", "car bomb", ","}
    neighbours = {("zorvath", "BOMBING"), ("BOMBING", ","), (",", "zorvath")}
    concepts = {"BOMBING+", "UNEXPLAINED+", ("BOMBING+", "UNEXPLAINED+")}
    assert found == words | neighbours | concepts


def test_known_features_are_found_in_their_columns(matcher):
    known = Columns([("zorvath", "BOMB"), "absent", "BOMB+", "zorvath"])
    rows, columns, _ = known.find(matcher.passages(["bomb zorvath", "calm", "zorvath bomb"]))
    assert sorted(zip(rows, columns, strict=True)) == [(0, 2), (0, 3), (2, 0), (2, 2), (2, 3)]


def test_a_phrase_does_not_run_from_one_text_into_the_next(matcher):
    assert matcher.candidates(["they opened", "fire up the grill"]) == []


def test_every_keyword_that_opens_the_gate_passes_the_quick_pass(matcher):
    written = sorted({k.written.rstrip("*") for k in read_lexicon().values() if k.opens_gate})
    assert matcher.candidates(written) == list(range(len(written)))


PIECES = ["bomb", "car", "Shots", "Fired", "#", "@", " ", "\0", "\n", ".", "http", "öldü", "é", "_"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)


@given(st.lists(texts, max_size=6))
def test_a_text_is_read_the_same_in_any_batch(matcher, batch):
    alone = [matcher.passages([text]) for text in batch]
    assert list(matcher.passages(batch)) == [passage for [passage] in alone]
    assert features(matcher.passages(batch)) == [features(passages)[0] for passages in alone]
    assert matcher.candidates(batch) == [n for n, t in enumerate(batch) if matcher.candidates([t])]


def test_own_lexicon_adds_moves_and_drops_words(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text(
        'ignore = "rocket"\n[attack]\nbombing = "räjähde*"\n[normal]\nsport = "shootout*"\n',
        encoding="utf-8",
    )
    matcher = Matcher(read_lexicon(path))
    assert concepts(matcher, "Räjähdettä, rocket, shootout, gunman") == ["BOMBING", "GUNMAN"]


def test_own_lexicon_may_list_words_plainly(tmp_path):
    path = tmp_path / "own.toml"
    path.write_text('[attack]\nbombing = ["kaboom", "big bang"]\n')
    assert concepts(Matcher(read_lexicon(path)), "kaboom, a big bang") == ["BOMBING"] * 2


@pytest.mark.parametrize(
    "content", ["[attack", '[atack]\na = "b"', "[attack]\na = 1", "version = 2"]
)
def test_a_bad_lexicon_is_refused_by_name(tmp_path, content):
    path = tmp_path / "own.toml"
    path.write_text(content)
    with pytest.raises(InputError, match=r"own\.toml"):
        read_lexicon(path)
