from hypothesis import given
from hypothesis import strategies as st

from batch.worker.changes import AT_FIRST, AT_MOST, likely_links, moved_levels, unheard_events
from detectors.events import Event, GradedEvent

BOUNDS = (0.3, 0.7)


def link(other, chance, relation="city", new=True):
    names = {"relation": relation, "group": "Red Heron", "other": other, "country": None}
    return {**names, "chance": chance, "new": new}


def announced_links(*tables, listed=100):
    known, said = None, []
    for table in tables:
        news, known = likely_links(table, known, listed)
        said.append([found["other"] for found in news])
    return said


def announced_levels(*risks):
    known, said = None, []
    for risk in risks:
        moves, known = moved_levels({} if risk is None else {"Red Heron": risk}, known, BOUNDS)
        said += [(move.before, move.now.level, move.now.moves) for move in moves]
    return said


def test_a_first_run_names_the_best_link_of_each_relation_and_the_rest_never_follow():
    table = [link(f"town {n}", 0.6 + n / 100) for n in range(30)]
    table += [link("Peru", 0.99, "country", new=False), link("Chile", 0.01, "country")]
    table += [link("Police", 0.9, "target", new=False), link("Ports", 0.2, "target")]
    table += [link("Grey Kite", None, "group"), link("Lima", 0.99) | {"group": "Other"}]
    assert announced_links(table, table, table) == [["town 29", "Ports", "Peru"], [], []]


def test_a_link_is_announced_once_when_it_has_really_risen():
    tables = [[link("Lima", chance)] for chance in (0.45, 0.51, 0.48, 0.56, 0.2, 0.9)]
    assert announced_links([], *tables) == [[], [], [], [], ["Lima"], [], []]


def test_a_link_that_only_slips_into_a_full_list_is_not_news():
    before = [link("A", 0.9), link("B", 0.8)]
    slipped, leapt = [link("A", 0.9), link("C", 0.81)], [link("D", 0.95), link("A", 0.9)]
    assert announced_links(before, slipped, leapt, listed=2) == [["A"], [], ["D"]]


def test_a_flood_of_links_is_capped_for_good():
    flood = [link(f"town {n}", 0.9) for n in range(50)]
    assert [len(said) for said in announced_links([], flood, flood)] == [0, AT_MOST, 0]


def test_a_risk_that_wavers_at_a_bound_does_not_flap():
    assert announced_levels(0.2, 0.31, 0.29, 0.34, 0.36, 0.28, 0.33) == [(0, 1, 1)]


def test_each_real_move_is_announced_and_told_apart():
    moves = [(None, 2, 1), (2, 1, 2), (1, 2, 3), (2, 0, 4)]
    assert announced_levels(0.71, 0.6, 0.9, None, None) == moves


@given(st.lists(st.dictionaries(st.sampled_from("abcdefghijkl"), st.floats(0, 1)), min_size=1))
def test_risk_alerts_are_capped_and_the_same_risks_again_bring_none(runs):
    known = None
    for risks in runs:
        most = AT_FIRST if known is None else AT_MOST
        moves, known = moved_levels(risks, known, BOUNDS)
        assert len(moves) <= most
        assert moved_levels(risks, known, BOUNDS) == ([], known)


def test_grave_events_that_missed_the_cut_are_not_announced_later():
    grave = [GradedEvent(Event(str(n)), 1, 0, []) for n in range(11)]
    first, known = unheard_events(grave[:10], None, {"0"})
    assert first == grave[1 : 1 + AT_FIRST]
    assert unheard_events(grave, known, set())[0] == grave[10:]
