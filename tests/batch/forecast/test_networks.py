from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from batch.forecast import networks
from batch.forecast.activity import from_events
from detectors.errors import InputError
from tests.batch.forecast.invented import attack, campaigns, table


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), min_size=1, max_size=60))
def test_measures_agree_with_networkx(ties):
    graph = nx.Graph(ties)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    sizes = [len(part) for part in nx.connected_components(graph)]
    assert dict(zip(networks.MEASURES, networks.measure(ties), strict=True)) == pytest.approx(
        {
            "node count": len(graph),
            "component size": len(graph) / len(sizes),
            "clustering coefficient": nx.average_clustering(graph),
            "clique count": sum(len(clique) >= 3 for clique in nx.find_cliques(graph)),
            "tie count": graph.number_of_edges(),
            "density": nx.density(graph),
            "component count": len(sizes),
            "largest component": max(sizes),
            "highest degree": max(degree for _, degree in graph.degree),
        }
    )


def test_attacks_that_share_a_detail_are_joined():
    details = {"city": "Port", "weapon_type": "Fire"}
    rows = [
        attack("Pair", 2011, 12, target_type="Police", **details),
        attack("Pair", 2011, 12, target_type="Police", country="Ostmark", **details),
    ]
    activity = from_events(table(campaigns() + rows))
    row = activity.groups.index("Pair")
    series = networks.event_measures(activity, [row], range(activity.now + 1))[row]
    assert series[:4, -1] == pytest.approx([4, 4, 5 / 6, 2])  # Two countries' Ports are two places.
    assert not series[:, :-1].any()


def test_exponentially_many_cliques_are_refused(monkeypatch):
    monkeypatch.setattr(networks, "MOST_CLIQUE_STEPS", 10_000)
    with pytest.raises(InputError, match="too many cliques"):
        networks.measure((a, b) for a, b in combinations(range(90), 2) if a // 3 != b // 3)


def test_too_many_nodes_are_refused():
    with pytest.raises(InputError, match="the limit is 20,000"):
        networks.measure((n, n + 1) for n in range(networks.MOST_NODES))
