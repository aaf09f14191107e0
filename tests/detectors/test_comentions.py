import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.comentions import MOST_NAMES_A_TEXT, CoMentions

NAMES = ["Sudan", "South Sudan", "Red Dawn (RDF)", "Bombing/Explosion", "Al-Noor", "İzmir", "Mali"]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("red dawn strikes in SUDAN, in Sudan", [("Red Dawn (RDF)", "Sudan")]),
        ("#RDF in South Sudan", [("Red Dawn (RDF)", "South Sudan")]),
        ("an rdf file on Sudan", []),
        ("Somalia, Malibu and Sudan", []),
        ("İİİ: explosion in Izmir", [("Bombing/Explosion", "İzmir")]),
        ("Mali blames Al Noor", [("Al-Noor", "Mali")]),
    ],
)
def test_names_count_as_people_write_them_and_as_whole_words(text, pairs):
    assert CoMentions(NAMES).pairs([text]) == pairs


def test_a_pair_counts_once_a_text_and_never_across_texts():
    texts = ["Mali Sudan Mali", "Sudan", "Mali", "Sudan, Mali"]
    assert CoMentions(NAMES).pairs(texts) == [("Mali", "Sudan")] * 2


def test_a_long_list_of_names_is_cut():
    names = [f"town{n}" for n in range(1000)]
    pairs = CoMentions(names).pairs([" ".join(names)])
    assert len({name for pair in pairs for name in pair}) == MOST_NAMES_A_TEXT


@given(st.lists(st.text(max_size=8), max_size=5), st.text())
def test_any_names_and_text_give_ordered_pairs_of_those_names(names, text):
    for a, b in CoMentions(names).pairs([f"{text} {' '.join(names)}"]):
        assert a < b
        assert {a, b} <= set(names)
