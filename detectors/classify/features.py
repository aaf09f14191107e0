"""What the default classifiers see of a text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from detectors.classify.passages import Integers, Passages

Feature = str | tuple[str, str]

# Concepts that explain a blast or a toll without an attacker. That a text has none is a feature.
CAUSES = frozenset({"ACCIDENT", "INDUSTRY", "CRASH", "DISASTER", "ILLNESS", "ANIMAL"})

# To work on many texts at once, words and concepts are numbered, and every feature is a pair of
# numbers. This name, number 0, stands second in a feature that has only one.
_ALONE = ""
_Numbering = Callable[[Iterable[str]], Integers]
_Pairs = tuple[Integers, Integers, Integers | int]  # Rows, first numbers and second numbers.


def _pairs(passages: Passages, number: _Numbering) -> Iterator[_Pairs]:
    """Give the words, neighbouring terms, the concepts, and every pair of concepts.

    Concepts are what carries over from one attack, and one language, to the next. Pairs let a
    linear model tell an explosion at a market from one at a factory.
    """
    rows, table, words = passages.rows, passages.table, number(passages.words)
    yield rows, words, 0
    terms = words.copy()
    terms[passages.positions] = number(table.concept_names)[table.concepts[passages.keywords]]
    yield _apart(rows, terms, 1)

    explained = passages.have_any(CAUSES)
    names = [f"{name}+" for name in (*table.concept_names, "EXPLAINED", "UNEXPLAINED")]
    in_order = sorted(range(len(names)), key=names.__getitem__)
    present = np.column_stack([passages.concepts, explained, ~explained])[:, in_order]
    rows, columns = np.divmod(np.flatnonzero(present), len(names))
    concepts = number(sorted(names))[columns]
    yield rows, concepts, 0
    for distance in range(1, np.bincount(rows).max(initial=0)):
        yield _apart(rows, concepts, distance)


def _apart(rows: Integers, numbers: Integers, distance: int) -> _Pairs:
    """Pair each number with the one that far after it in the same row."""
    first = np.flatnonzero(rows[:-distance] == rows[distance:])
    return rows[first], numbers[first], numbers[first + distance]


def _coded(passages: Passages, known: dict[str, int]) -> tuple[Integers, Integers, dict[str, int]]:
    """Give the row and code of each text's distinct features, by rising code, and the numbers.

    A code is `first * len(numbers) + second`. The names in `known` keep their numbers.
    """
    numbers = defaultdict(count(len(known)).__next__, known)
    pairs = list(_pairs(passages, lambda names: np.fromiter(map(numbers.__getitem__, names), int)))
    texts = len(passages)
    cells = np.concatenate([(a * len(numbers) + b) * texts + rows for rows, a, b in pairs])
    cells.sort()
    cells = cells[np.diff(cells, prepend=-1) != 0]
    codes = cells // texts
    return cells - codes * texts, codes, numbers


def features(passages: Passages) -> list[set[Feature]]:
    """Give each text's features by name, for choosing those that a model will know."""
    rows, codes, numbers = _coded(passages, {_ALONE: 0})
    names = list(numbers)
    found: list[set[Feature]] = [set() for _ in range(len(passages))]
    for row, code in zip(rows.tolist(), codes.tolist(), strict=True):
        first, second = divmod(code, len(names))
        found[row].add((names[first], names[second]) if second else names[first])
    return found


class Columns:
    """The features that a model knows, each with its column."""

    def __init__(self, known: Sequence[Feature]) -> None:
        pairs = [(feature, _ALONE) if isinstance(feature, str) else feature for feature in known]
        self._numbers = dict(zip(dict.fromkeys(chain([_ALONE], *pairs)), count()))
        numbered = np.fromiter(map(self._numbers.__getitem__, chain(*pairs)), int).reshape(-1, 2)
        self._by_code = np.lexsort(numbered.T[::-1])
        self._first, self._second = numbered[self._by_code].T.copy()

    def __len__(self) -> int:
        return len(self._by_code)

    def find(self, passages: Passages) -> tuple[Integers, Integers, NDArray[np.float64]]:
        """Give the row and column of each known feature, and the value of a feature in each row.

        The value falls as a text has more features, so that long and short ones are judged alike.
        """
        rows, codes, numbers = _coded(passages, self._numbers)
        known = self._first * len(numbers) + self._second
        at = known.searchsorted(codes)
        hits = np.flatnonzero(np.append(known, -1)[at] == codes)
        values = 1 / np.sqrt(np.bincount(rows, minlength=len(passages)) + 10)
        return rows[hits], self._by_code[at[hits]], values


def is_concept(feature: Feature) -> bool:
    return isinstance(feature, str) and feature.endswith("+")
