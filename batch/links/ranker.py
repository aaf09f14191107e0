"""The default ranker, fitted on how the same history went on from earlier moments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from batch.links.blocks import at_most, blocks
from batch.links.features import Features, activity
from batch.links.logistic import Column, Logistic, fit
from batch.network import Floats, Ints
from batch.periods import Split, Timeline, links_among

# Each lesson goes so many horizons back. The first is cut short, for the sake of being fresh.
LESSONS = (0.4, 1, 1.6, 2.2)
PAIRS_A_LESSON = 1_500_000
MISSES_A_LESSON = 10_000  # Pairs that stayed unlinked are plentiful, so they are sampled.


class Cases(NamedTuple):
    rows: Floats
    outcomes: Column
    counts: Floats


class Ranker:
    """Gives the chance of each link within the horizon, if its group attacks again at all.

    Links that have happened before and links that have not get a model each.
    """

    def __init__(self, timeline: Timeline, kind: str, horizon: int) -> None:
        lessons = [pair for split in _splits(timeline, horizon) for pair in _cases(split, kind)]
        self.learned_from = sum(int(cases.outcomes.sum()) for pair in lessons for cases in pair)
        self._fresh = _fit([fresh for fresh, _ in lessons])
        self._repeated = _fit([repeated for _, repeated in lessons])
        self._features = Features(timeline.network, kind)
        self._horizon = horizon

    def scores(self, groups: Ints) -> Floats:
        columns = [*self._features.of_any(groups), _ahead(self._horizon)]
        scores = self._fresh.predict(columns)
        linked, own = self._features.of_linked(groups)
        scores[linked] = self._repeated.predict([*own, *_pick(columns, linked)])
        return scores


def still_active(timeline: Timeline, horizon: int) -> Floats:
    """Each group's chance of attacking again within the horizon."""
    lessons = []
    for split in _splits(timeline, horizon):
        rows = np.column_stack(activity(split.past.network, "group"))
        rows = np.column_stack([rows, np.full(len(rows), _ahead(split.months).item())])
        lessons.append(Cases(rows, split.attacks() > 0, np.ones(len(rows))))
    return _fit(lessons).predict([*activity(timeline.network, "group"), _ahead(horizon).ravel()])


def _splits(timeline: Timeline, horizon: int) -> list[Split]:
    backs = sorted({max(round(horizon * lesson), 1) for lesson in LESSONS})
    return [timeline.split(back, min(back, horizon)) for back in backs if back < timeline.months]


def _cases(split: Split, kind: str) -> Iterator[tuple[Cases, Cases]]:
    """Pairs with no link yet, and pairs with one, of the groups that went on to attack."""
    network = split.past.network
    truth = links_among(network, kind, split.future)
    active = at_most(PAIRS_A_LESSON, np.flatnonzero(truth.sum(axis=1)), network.size(kind))
    if not len(active):
        return
    features, random = Features(network, kind), np.random.default_rng(0)
    for groups in blocks(network, active):
        came = truth[groups].toarray()
        columns = [*features.of_any(groups), _ahead(split.months)]
        linked, own = features.of_linked(groups)
        odds = _sampling_odds(columns[0], MISSES_A_LESSON * len(groups) / len(active))
        odds[came], odds[linked] = 1, 0
        drawn = np.nonzero(random.random(came.shape, np.float32) < odds)
        repeats = np.column_stack([*own, *_pick(columns, linked)])
        yield (
            Cases(np.column_stack(_pick(columns, drawn)), came[drawn], 1 / odds[drawn]),
            Cases(repeats, came[linked], np.ones(len(repeats))),
        )


def _sampling_odds(rule: Column, wanted: float) -> Column:
    """Favour the misses that looked likely: they teach the most."""
    promise = np.exp(rule / 2)
    return np.asarray(np.minimum(promise * (wanted / promise.sum()), 1))


def _ahead(months: int) -> Column:
    return np.full((1, 1), np.log(months), np.float32)


def _pick(columns: Sequence[Column], cells: tuple[Ints, ...]) -> list[Column]:
    return [np.broadcast_to(column, columns[0].shape)[cells] for column in columns]


def _fit(lessons: Sequence[Cases]) -> Logistic:
    if not lessons:
        return Logistic()
    return fit(*(np.concatenate(part).astype(float) for part in zip(*lessons, strict=True)))
