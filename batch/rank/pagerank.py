"""PageRank, and the five personalizations of Anil, Singh and Sarmah."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from batch.network import FIELDS, Floats, Network, inverse

CoMentionCounts = Sequence[tuple[str, str, int]]

PAPER_METHODS = ("pagerank", "freq", "recy", "act", "rel", "co")
DAMPING = 0.85
YEARLY_DECAY = 0.8
HALF_LIFE = 1  # Years, for the default.
# Where a second network guides the jumps, this share of them stays uniform. Without it the walk
# could be trapped in one part of the network, and have no single answer.
UNIFORM_SHARE = 0.1
TOLERANCE = 1e-10


def importance(network: Network, method: str, comentions: CoMentionCounts = ()) -> Floats:
    """Each node's score under "default" or one of PAPER_METHODS. The scores add up to one."""
    if method == "default":  # Both the walk and the jumps forget, and faster than the paper's.
        recent = network.decayed(HALF_LIFE)
        return pagerank(network.edges(recent), priority=_frequency(network, recent))
    whole_years = np.floor(network.age)
    decayed = YEARLY_DECAY ** (whole_years + 1)
    if method == "rel":
        return pagerank(network.adjacency, guide=network.edges(decayed))
    if method == "co":
        return pagerank(network.adjacency, guide=_news_network(network, comentions))
    if method == "pagerank":
        return pagerank(network.adjacency)
    weights = {"freq": np.ones_like(decayed), "recy": 1.0 * (whole_years == 0), "act": decayed}
    return pagerank(network.adjacency, priority=1 + _frequency(network, weights[method]))


def usable_methods(comentions: CoMentionCounts) -> list[str]:
    """The paper's methods, without Co where there is no news."""
    return [method for method in PAPER_METHODS if method != "co" or comentions]


def pagerank(
    adjacency: csr_array, priority: Floats | None = None, guide: csr_array | None = None
) -> Floats:
    """Where a walker spends its time, on a symmetric matrix of edge weights.

    When it does not follow an edge, it jumps to a node in proportion to `priority`, or
    along an edge of `guide`.
    """
    size = adjacency.shape[0]
    if not size:
        return np.zeros(0)
    jump = np.full(size, 1 / size) if priority is None else priority / priority.sum()
    walks = [(DAMPING, adjacency)]
    if guide is not None:
        walks.append(((1 - DAMPING) * (1 - UNIFORM_SHARE), guide))
    steps = [(share * inverse(edges.sum(axis=1)), edges) for share, edges in walks]
    scores, change = jump, 1.0
    while change > TOLERANCE:  # It shrinks at every step, by at least the share that jumps.
        moved = sum((edges @ (scores * out) for out, edges in steps), np.zeros(size))
        moved += (1 - moved.sum()) * jump  # This includes walkers with no edge to follow.
        scores, change = moved, np.abs(moved - scores).sum()
    return scores


def _frequency(network: Network, weights: Floats) -> Floats:
    return np.concatenate([network.totals(kind, weights) for kind in FIELDS])


def _news_network(network: Network, comentions: CoMentionCounts) -> csr_array:
    """The network's own edges, weighted by the texts that name both ends.

    Keeping to recorded edges also settles namesakes: "Tripoli" with "Libya" is only one city.
    """
    schema = {"a": pl.String, "b": pl.String, "texts": pl.Float64}
    pairs = pl.DataFrame(list(comentions), schema=schema, orient="row")
    numbers = network.nodes.with_row_index().select("name", "index")
    ends = pairs.join(numbers, left_on="a", right_on="name").join(
        numbers, left_on="b", right_on="name", suffix="_b"
    )
    cells = (ends["index"].to_numpy(), ends["index_b"].to_numpy())
    news = csr_array((ends["texts"].to_numpy(), cells), shape=network.adjacency.shape)
    return (news + news.T) * network.neighbours
