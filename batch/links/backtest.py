"""Hide the last years, predict them from the years before, and measure."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from batch.links.blocks import at_most, blocks, require_pairs
from batch.links.methods import Method
from batch.links.proximity import MEASURES
from batch.network import Floats
from batch.outcome import TooLittleHistory
from batch.periods import Split, links_among
from batch.rank.pagerank import CoMentionCounts, usable_methods

MOST_PAIRS = 8_000_000
FEWEST_LINKS = 5
DEPTHS = (10, 20, 30, 40, 50)
MOST_ACTIVE = 10
# Whose links AP@K is taken over, by the suffix of its columns.
GROUPINGS = {"": "all groups", "_most_active": "the ten most active", "_rest": "the rest"}


class Backtest:
    """Every pair of a candidate from the past with a group that attacked before and after."""

    def __init__(self, split: Split, kind: str) -> None:
        self._split, self._kind = split, kind
        network = split.past.network
        require_pairs(network, kind)
        came = links_among(network, kind, split.future)
        self._groups = at_most(MOST_PAIRS, np.flatnonzero(came.sum(axis=1)), network.size(kind))
        self._truth = came[self._groups].toarray()
        if self._truth.sum() < FEWEST_LINKS or self._truth.all():
            raise TooLittleHistory(
                f"Too little history to test links to a {kind}: that takes a choice of them, and "
                f"{FEWEST_LINKS} links in the later events by groups from the earlier ones."
            )
        self._unseen = ~links_among(network, kind, network.events)[self._groups].toarray()
        attacks = network.totals("group", np.ones(network.events.height))[self._groups]
        self._busy = np.argsort(np.argsort(-attacks, kind="stable")) < MOST_ACTIVE

    def measure(self, method: Method) -> dict[str, str | float | None]:
        past, truth = self._split.past, self._truth
        scorer = method.scorer(past, self._kind, self._split.months)
        scores = np.vstack([scorer.scores(part) for part in blocks(past.network, self._groups)])
        row: dict[str, str | float | None] = {
            "relation": self._kind,
            "method": method.name,
            "weights": method.weights,
            "auc": auc(scores, truth),
            "auc_new": auc(scores[self._unseen], truth[self._unseen]),
            "average_precision": average_precision(scores, truth),
        }
        everyone = np.ones_like(self._busy)
        for suffix, rows in zip(GROUPINGS, (everyone, self._busy, ~self._busy), strict=True):
            hits = top_hits(scores[rows], truth[rows], max(DEPTHS))
            row |= {f"ap@{depth}{suffix}": precision_at_hits(hits[:depth]) for depth in DEPTHS}
        return row


def compare(split: Split, kind: str, methods: Iterable[Method]) -> pl.DataFrame:
    test = Backtest(split, kind)
    return pl.DataFrame(
        map(test.measure, methods), schema_overrides={"weights": pl.String, "auc_new": pl.Float64}
    )


def rivals(comentions: CoMentionCounts, measures: Iterable[str] = MEASURES) -> Iterator[Method]:
    """The default, the trivial rule, and these measures under each weighting."""
    yield from (Method("learned"), Method("recency"))
    for weights in (None, *usable_methods(comentions)):
        yield from (Method(measure, weights, comentions) for measure in measures)


def auc(scores: Floats, truth: np.ndarray) -> float | None:
    """How often a link that came outscores one that did not; a tie counts half."""
    hits, misses = scores[truth], np.sort(scores[~truth])
    if not len(hits) or not len(misses):
        return None
    below = misses.searchsorted(hits, "left") + misses.searchsorted(hits, "right")
    return float(below.mean() / 2 / len(misses))


def average_precision(scores: Floats, truth: np.ndarray) -> float:
    """The precision at each link that came, among the pairs that scored at least as high."""
    hits, every = np.sort(scores[truth]), np.sort(scores, axis=None)
    return float(
        np.mean((len(hits) - hits.searchsorted(hits)) / (len(every) - every.searchsorted(hits)))
    )


def top_hits(scores: Floats, truth: np.ndarray, depth: int) -> np.ndarray:
    """Whether each of the highest-scoring pairs came true, best first."""
    flat = scores.ravel()
    bar = np.sort(flat)[-depth:][:1]
    contenders = np.flatnonzero(flat >= bar)
    return truth.ravel()[contenders[np.argsort(-flat[contenders], kind="stable")[:depth]]]


def precision_at_hits(hits: np.ndarray) -> float:
    """The paper's AP@K: the mean precision at the places of the right predictions."""
    places = np.flatnonzero(hits) + 1
    return float(np.mean(np.arange(1, len(places) + 1) / places)) if len(places) else 0.0
