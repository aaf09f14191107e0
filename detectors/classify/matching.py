"""Find the lexicon's keywords in texts, with Aho-Corasick automata."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import ahocorasick
import msgspec

from detectors.classify.folding import BREAK, join, letters_only, without_noise, words_and_marks
from detectors.classify.lexicon import CONTEXT, Keyword

_HASHTAG = re.compile(r"#\w+")
_HASHTAG_OR_BREAK = re.compile(r"#[\w\0]+")
_HUMP = re.compile(r"(?<=[a-zß-ÿğış])(?=[A-ZÀ-ÞĞİŞ])|(?<=[A-Z])(?=[A-Z][a-z])")
# A shorter keyword at the end of a hashtag is mostly chance: #photobomb, #begun.
_SHORTEST_HASHTAG_ENDING = 5
_LONGEST_HASHTAG = 100


class Passage(msgspec.Struct, gc=False):
    """A text as folded words, in which a keyword of several words counts as one."""

    words: list[str]
    terms: list[str]  # The same, with each keyword replaced by its concept.
    keywords: dict[int, Keyword]  # By position.
    counts: tuple[int, int, int]  # Matches in each category: normal, attack, severe.

    @property
    def passes_gate(self) -> bool:
        return bool(self.counts[1] or self.counts[2])


class Matcher:
    def __init__(self, keywords: dict[str, Keyword]) -> None:
        self._keywords = _automaton(
            (key, (len(key) - 1, -len(key.rstrip()), keyword)) for key, keyword in keywords.items()
        )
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
        joined = join(texts)
        found = _texts_with_a_match(self._gate, letters_only(joined))
        if "#" in joined:
            hashtags = _HASHTAG_OR_BREAK.findall(joined.replace(BREAK, f"#{BREAK}"))
            found |= _texts_with_a_match(self._in_hashtags, letters_only("".join(hashtags)))
        return sorted(found)

    def passages(self, texts: Sequence[str]) -> list[Passage]:
        if not texts:
            return []
        joined = _HASHTAG.sub(self._spell_out, without_noise(join(texts)))
        return [self._passage(text) for text in words_and_marks(joined).split(BREAK)]

    def _spell_out(self, hashtag: re.Match[str]) -> str:
        """Split #LahoreBlast at its capital, and #lahoreblast before the keyword that ends it."""
        tag = hashtag[0][1:]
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

    def _passage(self, text: str) -> Passage:
        # The automaton's own longest-match search drops matches, so overlaps are settled here:
        # the leftmost wins, then the longest, then a whole word over a stem.
        matches = [
            (end - reach, length, -end, keyword)
            for end, (reach, length, keyword) in self._keywords.iter(text)
        ]
        matches.sort()
        words: list[str] = []
        keywords = {}
        counts = [0] * (CONTEXT + 1)
        done = 0
        for start, length, _, keyword in matches:
            if start >= done:
                words += text[done:start].split()
                done = text.find(" ", start - length)
                keywords[len(words)] = keyword
                words.append(text[start + 1 : done])
                counts[keyword.category] += 1
        words += text[done:].split()
        terms = words.copy()
        for position, keyword in keywords.items():
            terms[position] = keyword.concept
        return Passage(words, terms, keywords, (counts[0], counts[1], counts[2]))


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


def _automaton(entries: Iterable[tuple[str, object]]) -> Any:
    automaton = ahocorasick.Automaton()
    for key, value in entries:
        automaton.add_word(key, value)
    automaton.make_automaton()
    return automaton


def _texts_with_a_match(automaton: Any, joined: str) -> set[int]:
    found = set()
    index = position = 0
    for end, _ in automaton.iter(joined):
        index += joined.count(BREAK, position, end)
        position = end
        found.add(index)
    return found
