import polars as pl
import pytest

from batch.history import known_group
from batch.network import FIELDS, Network, known_values
from batch.outcome import TooLittleHistory
from batch.periods import Timeline, links_among, trial
from detectors.event_table import to_table
from detectors.events import Event
from tests.batch.links.invented import history


def network_of(*events):
    return Network(known_values(to_table(events)))


def test_placeholders_are_not_groups():
    names = ["UNKNOWN", " unknown ", "", None, "Unaffiliated Individual(s)"]
    names += ["Unidentified Armed Group (Mali)", "Unknown Soldiers Brigade", "Red Heron"]
    known = pl.DataFrame({"who": names}).select(known_group("who")).to_series()
    assert known.to_list() == [False] * 6 + [True] * 2


def test_an_event_joins_its_ten_values_in_45_edges():
    network = network_of(Event("1", **dict.fromkeys(FIELDS.values(), "Same name")))
    assert network.nodes["kind"].to_list() == list(FIELDS)
    assert network.adjacency.nnz == 2 * 45


def test_edges_count_events_and_unknowns_are_not_nodes():
    network = network_of(
        Event("1", group="Red Heron", country="Peru", city="Unknown"),
        Event("2", group="Red Heron", country="Peru"),
        Event("3", group="Unknown", country="Peru", weapon_type="unknown"),
    )
    assert network.nodes["name"].to_list() == ["Red Heron", "Peru"]
    assert network.adjacency.toarray().tolist() == [[0, 2], [2, 0]]


def test_a_city_is_identified_with_its_country():
    network = network_of(
        *(Event(str(n), city="Tripoli", country=c) for n, c in enumerate(["Libya", "Lebanon"] * 2))
    )
    assert network.nodes_of("city")["country"].to_list() == ["Lebanon", "Libya"]


def test_groups_are_linked_when_named_for_one_attack():
    network = network_of(
        Event("1", group="A", group2="C"), Event("2", group="B"), Event("3", group="C")
    )
    linked = links_among(network, "group", network.events).toarray()
    assert linked.tolist() == [[0, 0, 1], [0, 0, 0], [1, 0, 0]]


def test_a_trial_parts_past_from_future_at_the_end_of_the_year():
    split = trial(to_table(history()), 2003, 2007, 2)
    assert set(split.past.network.events["when"] // 12) == set(range(2003, 2008))
    assert split.past.events["when"].max() == 2007 * 12 + 11
    assert set(split.future["when"] // 12) == {2008, 2009}


@pytest.mark.parametrize("until", [1990, 2011, 2050])
def test_a_trial_needs_years_on_both_sides(until):
    with pytest.raises(TooLittleHistory, match="from 2000 to 2011"):
        trial(to_table(history()), None, until, None)


@pytest.mark.parametrize(("years", "months"), [(1, 4), (4, 12), (12, 48), (40, 60)])
def test_the_horizon_shrinks_with_the_history(years, months):
    assert Timeline.of(to_table(history(years=years, first=1970))).horizon == months
