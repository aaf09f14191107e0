"""Pairs are scored for a few groups at a time, so that memory stays small."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from batch.network import FIELDS, Floats, Ints, Network
from batch.outcome import TooLittleHistory

CELLS_A_BLOCK = 500_000


class Scorer(Protocol):
    def scores(self, groups: Ints) -> Floats:
        """A row for each of these groups, and a column for each candidate."""


def require_pairs(network: Network, kind: str) -> None:
    for needed in ("group", kind):
        if not network.size(needed):
            field = FIELDS[needed].replace("_", " ")
            raise TooLittleHistory(f"Links need events with a known {field}, and there are none.")


def blocks(network: Network, groups: Ints) -> Iterator[Ints]:
    step = max(CELLS_A_BLOCK // max(network.nodes.height, 1), 1)
    return (groups[start : start + step] for start in range(0, len(groups), step))


def at_most(pairs: int, groups: Ints, candidates: int) -> Ints:
    """A seeded sample of the groups, where all of them would make too many pairs."""
    room = max(pairs // max(candidates, 1), 1)
    return np.sort(np.random.default_rng(0).permutation(groups)[:room])
