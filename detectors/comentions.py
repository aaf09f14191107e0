"""Which groups, places, targets and weapons a text names together."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import ahocorasick

# A text that names more is a list, not a report, and its pairs would grow as the square.
MOST_NAMES_A_TEXT = 40

_BRACKETED = re.compile(r"\(([^()]*)\)")


class CoMentions:
    """Finds names as whole words, in any letter case; acronyms count only in capitals."""

    def __init__(self, names: Sequence[str]) -> None:
        meanings: dict[str, list[tuple[str, str]]] = {}
        for name in dict.fromkeys(names):
            for spelling in _spellings(name):
                # "ETA" is a group and "eta" is not.
                exact = spelling if spelling.isupper() and len(spelling) <= 5 else ""
                meanings.setdefault(_fold(spelling), []).append((name, exact))
        self._automaton = ahocorasick.Automaton()
        for key, meant in meanings.items():
            self._automaton.add_word(key, (len(key), meant))
        self._automaton.make_automaton()

    def pairs(self, texts: Sequence[str]) -> list[tuple[str, str]]:
        """Each pair of names, in alphabetical order, once for every text that holds both."""
        if not len(self._automaton):
            return []
        return [pair for text in texts for pair in combinations(self._names_in(text), 2)]

    def _names_in(self, text: str) -> list[str]:
        found: dict[str, None] = {}
        covered = 0
        # Leftmost, then longest: "South Sudan" does not also name Sudan.
        for start, minus_end, names in sorted(self._matches(text)):
            if start >= covered:
                covered = -minus_end
                found.update(dict.fromkeys(names))
        return sorted(list(found)[:MOST_NAMES_A_TEXT])

    def _matches(self, text: str) -> Iterator[tuple[int, int, list[str]]]:
        for last, (length, meant) in self._automaton.iter(_fold(text)):
            start, end = last + 1 - length, last + 1
            if text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
                continue
            if names := [name for name, exact in meant if text.startswith(exact, start)]:
                yield start, -end, names


def _spellings(name: str) -> set[str]:
    """How people write a catalogue's name: "Red Dawn (RDF)" is "Red Dawn", or "RDF"."""
    acronyms = [inside for inside in _BRACKETED.findall(name) if inside.isupper()]
    parts = [*_BRACKETED.sub(" ", name).split("/"), *acronyms]
    return {spelling for part in parts if len(spelling := " ".join(part.split())) >= 3}


def _fold(text: str) -> str:
    """Lower the case without moving any offset: only "İ" grows when lowered."""
    return text.replace("İ", "i").lower().replace("-", " ").replace("’", "'")
