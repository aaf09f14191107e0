"""From scores to a table of the best pairs."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

import numpy as np
import polars as pl

from batch.links.blocks import blocks, require_pairs
from batch.links.logistic import Column
from batch.links.methods import Method
from batch.links.ranker import Ranker, still_active
from batch.links.reasons import reasons
from batch.network import Floats, Ints, Network
from batch.periods import Timeline, in_words, links_among
from detectors.errors import InputError

FEWEST_LESSONS = 30  # Links seen to come true.
MOST_ROWS = 1_500_000
MOST_PAIRS = 300_000_000  # The whole GTD makes about 110 million of a group and a city.

Pairs = tuple[Ints, Ints, Floats]  # Groups, others and scores.


class Predictor:
    """Scores one relation from the end of a timeline."""

    def __init__(self, timeline: Timeline, kind: str, method: Method) -> None:
        self._network, self._kind, self._horizon = timeline.network, kind, timeline.horizon
        require_pairs(self._network, kind)
        _check_size(self._network, kind)
        self._recorded = links_among(self._network, kind, timeline.events)
        self._scorer = method.scorer(timeline, kind, timeline.horizon)
        learned = isinstance(self._scorer, Ranker)
        self._active = still_active(timeline, timeline.horizon) if learned else None

    def best(self, count: int, only_new: bool = False, group: str | None = None) -> pl.DataFrame:
        """The `count` likeliest pairs, by score: group, other, country, score, new, because.

        The learned ranker adds `chance`, which allows for the group's falling silent, and picks
        by it: otherwise long-dormant groups would fill the list.
        """
        return self._table(*self._keep(count, self._scored(only_new, group)))

    def every(self, only_new: bool = False, group: str | None = None) -> pl.DataFrame:
        """All pairs that score above zero, or the MOST_ROWS that score highest."""
        return self._table(*self._keep(MOST_ROWS, self._scored(only_new, group), by_chance=False))

    def remarks(self, links: pl.DataFrame) -> Iterator[str]:
        """What a reader of these links must know."""
        if self._kind == "group":
            yield "These groups have similar records. That is no evidence of an alliance."
        if isinstance(self._scorer, Ranker):
            yield (
                f"score: the chance within {in_words(self._horizon)}, if the group attacks again "
                "at all. chance: the same, allowing for its falling silent."
            )
            if self._scorer.learned_from < FEWEST_LESSONS:
                yield "There is too little history to learn from, so both are only rules of thumb."
        if links.height == MOST_ROWS:
            yield f"Only the {MOST_ROWS:,} highest scores are listed."

    def _scored(self, only_new: bool, group: str | None) -> Iterator[tuple[Ints, Floats]]:
        network = self._network
        chosen = np.arange(network.size("group")) if group is None else _find(network, group)
        for groups in blocks(network, chosen):
            scores = self._scorer.scores(groups)
            if only_new:
                scores[self._recorded[groups].nonzero()] = 0
            if self._kind == "group":  # No group with itself, and each pair once.
                others = np.arange(scores.shape[1])
                scores[others == groups[:, None] if group else others <= groups[:, None]] = 0
            yield groups, scores

    def _keep(
        self, count: int, scored: Iterable[tuple[Ints, Floats]], by_chance: bool = True
    ) -> Pairs:
        weight: Column = np.ones(self._network.size("group"), np.float32)
        if by_chance and self._active is not None:
            weight = self._active
        kept: list[Pairs] = []
        bar = 0.0
        for groups, scores in scored:
            rows, others = np.nonzero(scores * weight[groups, None] > bar)
            kept.append((groups[rows], others, scores[rows, others]))
            if sum(len(part[0]) for part in kept) > 2 * count:
                best, bar = _highest(count, kept, weight)
                kept = [best]
        return _highest(count, kept, weight)[0]

    def _table(self, groups: Ints, others: Ints, scores: Floats) -> pl.DataFrame:
        network = self._network
        order = np.argsort(-scores, kind="stable")
        groups, others, scores = groups[order], others[order], scores[order]
        nodes = network.nodes_of(self._kind)
        columns = {
            "group": network.nodes_of("group")["name"].gather(groups),
            "other": nodes["name"].gather(others),
            "country": nodes["country"].gather(others),
            "score": scores,
            **({} if self._active is None else {"chance": scores * self._active[groups]}),
            "new": ~self._recorded[groups, others] if len(groups) else np.zeros(0, bool),
            "because": reasons(network, self._kind, groups, others),
        }
        return pl.DataFrame(columns)


def _check_size(network: Network, kind: str) -> None:
    groups, others = network.size("group"), network.size(kind)
    if groups * others > MOST_PAIRS:
        raise InputError(
            f"{groups:,} groups and {others:,} candidates make more than {MOST_PAIRS:,} pairs. "
            "Start later with --from, or keep to one region."
        )


def _highest(count: int, parts: list[Pairs], weight: Floats) -> tuple[Pairs, float]:
    """The best pairs in the order given, and what the worst of them is worth."""
    groups, others, scores = (np.concatenate(column) for column in zip(*parts, strict=True))
    if len(groups) <= count:
        return (groups, others, scores), 0.0
    worth = scores * weight[groups]
    bar = np.partition(worth, -count)[-count]
    keep = worth > bar
    keep[np.flatnonzero(worth == bar)[: count - keep.sum()]] = True
    return (groups[keep], others[keep], scores[keep]), float(bar)


def _find(network: Network, group: str) -> Ints:
    """The groups of that name in any letter case."""
    names = network.nodes_of("group")["name"]
    found = np.flatnonzero((names.str.to_lowercase() == group.strip().lower()).to_numpy())
    if not len(found):
        holding = [name for name in names if group.lower() in name.lower()][:5]
        close = holding or get_close_matches(group, names.to_list())
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f"No group named {group} is in the network.{hint}")
    return found
