"""The ways to score a pair, by name."""

from dataclasses import dataclass, field

from batch.links.blocks import Scorer
from batch.links.proximity import Proximity
from batch.links.ranker import Ranker
from batch.links.similarity import Similarity
from batch.network import Floats, Ints, Network
from batch.periods import Timeline
from batch.rank.pagerank import CoMentionCounts, importance

PREDICTED = ("country", "city", "target")  # The fourth relation, "group", is only a likeness.


@dataclass(frozen=True)
class Method:
    name: str = "learned"  # Or "recency", or one of proximity.MEASURES.
    weights: str | None = None  # For a measure: one of pagerank.PAPER_METHODS.
    comentions: CoMentionCounts = field(default=(), repr=False)

    def scorer(self, timeline: Timeline, kind: str, horizon: int) -> Scorer:
        network = timeline.network
        if self.name == "learned":
            return Similarity(network) if kind == "group" else Ranker(timeline, kind, horizon)
        if self.name == "recency":
            return Recency(network, kind)
        nodes = importance(network, self.weights, self.comentions) if self.weights else None
        return Proximity(network, kind, self.name, nodes)


class Recency:
    """The trivial rule: the pair's own attacks, halved for every two years of age."""

    def __init__(self, network: Network, kind: str) -> None:
        self._counts = network.cross("group", kind, network.decayed(2))

    def scores(self, groups: Ints) -> Floats:
        counts: Floats = self._counts[groups].toarray()
        return counts
