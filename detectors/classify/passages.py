"""Texts as folded words and keywords: many together as arrays, or one alone as lists."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import msgspec
import numpy as np
from numpy.typing import NDArray

from detectors.classify.lexicon import ATTACK, CONTEXT, SEVERE, Keyword

Integers = NDArray[np.intp]


class Passage(msgspec.Struct, gc=False):
    """A text as folded words, in which a keyword of several words counts as one."""

    words: list[str]
    terms: list[str]  # The same, with each keyword replaced by its concept.
    keywords: dict[int, Keyword]  # By position.


class KeywordTable:
    """The lexicon's keywords by number, with their fields as columns."""

    def __init__(self, keywords: Collection[Keyword]) -> None:
        self.keywords = list(keywords)
        self.concept_names = sorted({keyword.concept for keyword in keywords})
        numbers = {name: n for n, name in enumerate(self.concept_names)}
        self.concepts = np.array([numbers[keyword.concept] for keyword in keywords], np.intp)
        self.categories = np.array([keyword.category for keyword in keywords], np.intp)
        self.opens_gate = np.array([keyword.opens_gate for keyword in keywords], bool)


@dataclass
class Passages:
    """The words of many texts in one list. A text's number is its row."""

    words: list[str]
    edges: Integers  # Text n has the words from `edges[n]` up to `edges[n + 1]`.
    positions: Integers  # Of the words that are keywords, in order.
    keywords: Integers  # Their numbers in `table`.
    table: KeywordTable

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __iter__(self) -> Iterator[Passage]:
        return self.each(np.arange(len(self)))

    def each(self, rows: Integers) -> Iterator[Passage]:
        """Give those texts one by one."""
        positions = (self.positions - self.edges[self._keyword_rows]).tolist()
        numbers, known = self.keywords.tolist(), self.table.keywords
        bounds = np.stack([self.edges[rows], self.edges[rows + 1]], axis=1)
        for start, stop, first, last in np.hstack(
            [bounds, self.positions.searchsorted(bounds)]
        ).tolist():
            words, terms, keywords = self.words[start:stop], self.words[start:stop], {}
            for n in range(first, last):
                keywords[positions[n]] = keyword = known[numbers[n]]
                terms[positions[n]] = keyword.concept
            yield Passage(words, terms, keywords)

    @cached_property
    def rows(self) -> Integers:
        """The row of each word."""
        return np.repeat(np.arange(len(self)), np.diff(self.edges))

    @cached_property
    def _keyword_rows(self) -> Integers:
        return self.rows[self.positions]

    @cached_property
    def counts(self) -> Integers:
        """Each text's matches in each category: normal, attack, severe."""
        cells = self._keyword_rows * (CONTEXT + 1) + self.table.categories[self.keywords]
        counts = np.bincount(cells, minlength=len(self) * (CONTEXT + 1))
        return counts.reshape(-1, CONTEXT + 1)[:, :CONTEXT]

    @property
    def pass_gate(self) -> NDArray[np.bool_]:
        return self.counts[:, ATTACK] + self.counts[:, SEVERE] > 0

    @cached_property
    def concepts(self) -> NDArray[np.bool_]:
        """Whether each text has each of the table's concepts."""
        found = np.zeros((len(self), len(self.table.concept_names)), bool)
        found[self._keyword_rows, self.table.concepts[self.keywords]] = True
        return found

    def have_any(self, concepts: Collection[str]) -> NDArray[np.bool_]:
        columns = [n for n, name in enumerate(self.table.concept_names) if name in concepts]
        return np.asarray(self.concepts[:, columns].any(axis=1))

    def gate_words(self) -> list[tuple[str, ...]]:
        """Give each text's distinct words that open the gate."""
        positions = self.positions[self.table.opens_gate[self.keywords]]
        words = [self.words[at] for at in positions.tolist()]
        edges = positions.searchsorted(self.edges).tolist()
        return [tuple(dict.fromkeys(words[start:stop])) for start, stop in pairwise(edges)]
