"""Find the lexicon's keywords in texts, with Aho-Corasick automata."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import ahocorasick
import numpy as np
from numpy.typing import NDArray

from detectors.classify.folding import (
    BREAK,
    SPACE,
    code_points,
    join,
    letters_only,
    text_of,
    without_noise,
    words_and_marks,
)
from detectors.classify.lexicon import CONTEXT, Keyword
from detectors.classify.passages import Integers, KeywordTable, Passages

_HASHTAG = re.compile(r"#(\w+)")
_HASHTAG_OR_BREAK = re.compile(r"#[a-zA-Z\w\0]+")  # Letters are found sooner when spelt out.
_HUMP = re.compile(r"(?<=[a-zß-ÿğış])(?=[A-ZÀ-ÞĞİŞ])|(?<=[A-Z])(?=[A-Z][a-z])")
# A shorter keyword at the end of a hashtag is mostly chance: #photobomb, #begun.
_SHORTEST_HASHTAG_ENDING = 5
_LONGEST_HASHTAG = 100


class Matcher:
    def __init__(self, keywords: dict[str, Keyword]) -> None:
        self._table = KeywordTable(keywords.values())
        self._keywords = _automaton((key, n) for n, key in enumerate(keywords))
        self._key_lengths = np.array([len(key) for key in keywords], np.intp)
        self._is_whole = np.array([key.endswith(" ") for key in keywords], bool)
        self._spelt_out = lru_cache(10_000)(self._spell_out)
        gate = _gate_keys(keywords)
        self._gate = _automaton((key, 0) for key in gate)
        self._in_hashtags = _automaton((key.replace(" ", ""), 0) for key in gate)
        self._run_together = {
            key.replace(" ", "") + plural: f"{key.rstrip()}{plural} "
            for key, keyword in keywords.items()
            if keyword.category != CONTEXT
            for plural in (("",) if key.endswith(" ") else ("", "s"))
        }

    def candidates(self, texts: Sequence[str]) -> list[int]:
        """Give the index of each text that may pass the gate: one quick pass over them all."""
        found = _texts_with_a_match(self._gate, letters_only(join(texts)))
        if tagged := [n for n, text in enumerate(texts) if "#" in text and n not in found]:
            joined = join([texts[n] for n in tagged]).replace(BREAK, f"#{BREAK}")
            hashtags = letters_only("".join(_HASHTAG_OR_BREAK.findall(joined)))
            found.update(tagged[n] for n in _texts_with_a_match(self._in_hashtags, hashtags))
        return sorted(found)

    def passages(self, texts: Sequence[str]) -> Passages:
        # An empty text is added so that every text ends with a break.
        parts = _HASHTAG.split(without_noise(join([*texts, ""])))
        parts[1::2] = map(self._spelt_out, parts[1::2])
        folded = words_and_marks("".join(parts))
        starts, stops, keywords = self._matches(folded)
        words, spaces, breaks = _words(folded, starts, stops)
        edges = spaces.searchsorted(np.append(0, breaks))
        return Passages(words, edges, spaces.searchsorted(starts), keywords, self._table)

    def _spell_out(self, tag: str) -> str:
        """Split #LahoreBlast at its capital, and #lahoreblast before the keyword that ends it."""
        if len(tag) > _LONGEST_HASHTAG:
            return " "
        small = tag.lower()
        for cut in range(len(tag) - _SHORTEST_HASHTAG_ENDING + 1):
            if ending := self._run_together.get(small[cut:]):
                if not cut:
                    return ending
                # The marker lets a model learn that attacks get hashtags of this form.
                return f" {_HUMP.sub(' ', tag[:cut])}{ending}hashtag "
        return f" {tag} " if tag == small else f" {_HUMP.sub(' ', tag)} "

    def _matches(self, folded: str) -> tuple[Integers, Integers, Integers]:
        """Give the space before each keyword, the end of its letters, and its number."""
        ends, keywords = _found_by(self._keywords, folded)
        is_whole = self._is_whole[keywords]
        starts, stops = ends + 1 - self._key_lengths[keywords], ends + 1 - is_whole
        # The automaton's own longest-match search drops matches, so overlaps are settled here:
        # the leftmost wins, then the longest, then a whole word over a stem.
        order = np.lexsort((~is_whole, -stops, starts))
        chosen = order[_without_overlaps(starts[order], stops[order])]
        return starts[chosen], stops[chosen], keywords[chosen]


def _without_overlaps(starts: Integers, stops: Integers) -> NDArray[np.bool_]:
    """Keep each match that starts after the last kept one stops. Few ever overlap."""
    kept = np.ones(len(starts), bool)
    for n in (np.flatnonzero(starts[1:] < np.maximum.accumulate(stops)[:-1]) + 1).tolist():
        last = n - 1
        while not kept[last]:
            last -= 1
        kept[n] = starts[n] >= stops[last]
    return kept


def _words(folded: str, starts: Integers, stops: Integers) -> tuple[list[str], Integers, Integers]:
    """Cut at spaces outside keywords. Give the words, and the spaces before words and breaks."""
    points = code_points(folded).copy()
    spaces = np.flatnonzero(points == SPACE)
    depth = np.zeros(len(spaces) + 1, np.int8)
    depth[spaces.searchsorted(starts) + 1] += 1
    depth[spaces.searchsorted(stops)] -= 1
    cuts = spaces[depth[:-1].cumsum() == 0]
    points[cuts] = ord("\n")
    words = text_of(points).replace(f"\n{BREAK}", "").split("\n")[1:-1]
    is_break = points[cuts[:-1] + 1] == ord(BREAK)
    return words, cuts[:-1][~is_break], cuts[:-1][is_break]


def _gate_keys(keywords: dict[str, Keyword]) -> list[str]:
    opening = {key: keyword for key, keyword in keywords.items() if keyword.opens_gate}
    # The quick pass does not respell the few words whose accents matter, so it needs their
    # plain form too.
    written = letters_only(join([keyword.written for keyword in opening.values()])).split(BREAK)
    plain = [
        text if key.endswith(" ") else text.rstrip()
        for key, text in zip(opening, written, strict=False)
    ]
    return list(dict.fromkeys([*reversed(opening), *plain]))


def _automaton(entries: Iterable[tuple[str, int]]) -> Any:
    automaton = ahocorasick.Automaton()
    for key, value in entries:
        automaton.add_word(key, value)
    automaton.make_automaton()
    return automaton


def _found_by(automaton: Any, text: str) -> Integers:
    """Give two rows: the last position of each match, and the number filed under its key."""
    return np.fromiter(chain.from_iterable(automaton.iter(text)), np.intp).reshape(-1, 2).T


def _texts_with_a_match(automaton: Any, joined: str) -> set[int]:
    breaks = np.flatnonzero(code_points(joined) == ord(BREAK))
    return set(breaks.searchsorted(_found_by(automaton, joined)[0]).tolist())
