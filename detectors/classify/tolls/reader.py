"""Tie each casualty word to its numbers, and total them."""

from bisect import bisect_left

import msgspec
import numpy as np

from detectors.classify.passages import Passage, Passages
from detectors.classify.tolls.counts import CASUALTIES, PERSONS, Count, find_counts, is_one_person
from detectors.classify.tolls.grammar import Grammar, grammar_of

# How many words may stand between a number and its casualty word.
_NEAR = 4  # "5 police officers reportedly killed"
_FAR = 25  # "Five people, among them ..., were killed"
_LIST_ITEM = 6  # "two senior border guards and three ..."
_LATE = 10  # "the death toll from Monday's attack on the market rises to 9"

_ATTACKERS = frozenset({"GUNMAN", "MILITANT", "SUSPECT"})


class Toll(msgspec.Struct, frozen=True, gc=False):
    killed: int | None = None
    wounded: int | None = None
    many: bool = False  # It says "dozens" or "hundreds" in place of a number.


def read_tolls(passages: Passages) -> list[Toll]:
    """Give the dead, attackers included, and the wounded, as far as each text numbers them."""
    tolls = [Toll()] * len(passages)
    rows = np.flatnonzero(passages.have_any(CASUALTIES))
    for row, passage in zip(rows.tolist(), passages.each(rows), strict=True):
        tolls[row] = _toll(passage)
    return tolls


def _toll(passage: Passage) -> Toll:
    mentions = [at for at, keyword in passage.keywords.items() if keyword.concept in CASUALTIES]
    return _Reader(passage, grammar_of(_language(passage, mentions[0]))).read(mentions)


def _language(passage: Passage, mention: int) -> str:
    languages = passage.keywords[mention].languages
    if len(languages) == 1:
        return languages[0]
    counting = {language: grammar_of(language).counting for language in languages}
    return max(languages, key=lambda name: len(counting[name].intersection(passage.words)))


class _Reader:
    """Goes from left to right, and gives each number to one casualty word at most."""

    def __init__(self, passage: Passage, grammar: Grammar) -> None:
        self.passage = passage
        self.words = passage.words
        self.terms = passage.terms
        self.grammar = grammar
        self.counts = find_counts(passage, grammar)
        self.starts = [count.start for count in self.counts]
        self.used = 0  # Words before this position are spoken for.

    def read(self, mentions: list[int]) -> Toll:
        totals: dict[bool, int] = {}
        earlier: dict[bool, tuple[int, str]] = {}
        many = False
        for at in mentions:
            many = many or "MANY" in self.terms[max(at - 3, 0) : at + 3]
            counts = self._counts_of(at)
            self.used = max(self.used, at + 1, counts[-1].end if counts else 0)
            if not counts:
                continue
            is_dead = self.terms[at] != "WOUNDED"
            value = sum(count.value for count in counts)
            who = self._who(counts[0])
            if is_dead in totals and self._is_further(at, who, *earlier[is_dead]):
                totals[is_dead] += value
            else:  # Texts repeat themselves, and tolls rise.
                totals[is_dead] = max(value, totals.get(is_dead, 0))
            earlier[is_dead] = at, who
        return Toll(totals.get(True), totals.get(False), many)

    def _counts_of(self, at: int) -> list[Count]:
        word, grammar = self.words[at], self.grammar
        if word in grammar.totals and (total := self._late_total(at)):
            return total
        is_passive = not grammar.passives.isdisjoint(self.words[max(at - 3, self.used) : at])
        after = self._after(at)
        if word in grammar.leading:
            return after or self._implied(at, is_passive=False)
        before = self._before(at, is_passive)
        if before and not is_passive and self._is_agent(before[-1], at):
            before = []
        if before and after:
            is_subject = is_passive or (before[-1].end == at and not before[-1].is_article)
            return before if is_subject or self._is_claimed(after[0]) else after
        if after and not self._is_claimed(after[0]):
            return after
        return before or self._implied(at, is_passive)

    def _before(self, at: int, is_passive: bool) -> list[Count]:
        """Give the counts of a subject, such as "two guards and a driver, including..."."""
        grammar, words = self.grammar, self.words
        last = bisect_left(self.starts, at)
        if not last or self.starts[last - 1] < self.used:
            return []
        start = end = at
        while start > max(self.used, at - _FAR):
            word = words[start - 1]
            if word == "." or word in grammar.openers:
                break
            start -= 1
            if word in grammar.subsets:
                end = start
        first = bisect_left(self.starts, start)
        counts = [count for count in self.counts[first:last] if self._is_subject(count)]
        counts = [count for count in counts if count.start < end] or counts
        if not counts:
            return []
        between = words[counts[-1].end : end]
        if not is_passive and end == at and (len(between) > _NEAR or "," in between):
            return []
        listed = 1
        while listed < len(counts) and self._are_listed(counts[-listed - 1], counts[-listed]):
            listed += 1
        return counts[-listed:]

    def _after(self, at: int) -> list[Count]:
        """Give the counts of an object, as in "killing at least two guards and a driver"."""
        first = bisect_left(self.starts, at + 1)
        following = self.counts[first : first + _LIST_ITEM]
        if not following or following[0].start - at > _LIST_ITEM:
            return []
        if not self.grammar.hedges.issuperset(self.words[at + 1 : following[0].start]):
            return []
        counts = following[:1]
        for count in following[1:]:
            if not self._are_listed(counts[-1], count) or self._is_claimed(count):
                break
            counts.append(count)
        return counts

    def _late_total(self, at: int) -> list[Count]:
        rises = self.grammar.rises
        if rises and at > 0 and self.terms[at - 1] == "NUMBER":
            return []
        first = bisect_left(self.starts, at + 1)
        for count in self.counts[first : first + 3]:
            if count.start - at > _LATE or "." in self.words[at : count.start]:
                break
            if not count.is_article and (not rises or self.words[count.start - 1] in rises):
                return [] if self._is_claimed(count) else [count]
        return []

    def _implied(self, at: int, is_passive: bool) -> list[Count]:
        """Read one victim from "officer killed", "the mayor was killed" or "they murdered him"."""
        one = [Count(1, at, at + 1, is_article=True)]
        if self.words[at] in self.grammar.nouns:
            return [Count(self.grammar.nouns[self.words[at]], at, at + 1)]
        if is_passive:
            return one if self.grammar.singulars & {*self.words[max(at - 3, 0) : at]} else []
        if at + 1 < len(self.words) and is_one_person(self.passage, at + 1, self.grammar):
            return one
        subject = at - 4 if self.terms[max(at - 3, 0) : at] == [",", "NUMBER", ","] else at - 1
        if subject >= self.used and self.words[at] not in self.grammar.leading:
            is_victim = self.terms[subject] != "GUNMAN"
            if is_victim and is_one_person(self.passage, subject, self.grammar):
                return one
        return one if self.terms[at] == "MURDER" and self._names_one(at) else []

    def _names_one(self, at: int) -> bool:
        plurals = self.grammar.plurals
        first = at if self._has_object(at) else max(at - 1, 0)
        near = range(first, min(at + _NEAR, len(self.words)))
        return bool(plurals) and not any(
            self.terms[n] in ("NUMBER", "MANY")
            or (self.terms[n] in PERSONS - _ATTACKERS and self.words[n].endswith(plurals))
            for n in near
        )

    def _is_agent(self, count: Count, at: int) -> bool:
        """Tell "two gunmen killed Smith" from "two gunmen killed in raid"."""
        can_kill = self.terms[at] == "MURDER" or self._who(count) in _ATTACKERS
        return can_kill and self._has_object(at)

    def _has_object(self, at: int) -> bool:
        grammar = self.grammar
        if at + 1 == len(self.words) or not grammar.singulars or self.words[at + 1] in ".,":
            return False
        small_words = (grammar.prepositions, grammar.openers, grammar.joiners)
        return not any(self.words[at + 1] in words for words in small_words)

    def _is_subject(self, count: Count) -> bool:
        before = self.words[max(count.start - 2, 0) : count.start]
        if not before or before[-1] not in self.grammar.prepositions:
            return True
        return not count.is_article and self.grammar.hedges.issuperset(before)  # "A total of five".

    def _are_listed(self, left: Count, right: Count) -> bool:
        grammar = self.grammar
        between = self.words[left.end : right.start]
        if len(between) > _LIST_ITEM or "." in between or not grammar.subsets.isdisjoint(between):
            return False
        if not CASUALTIES.isdisjoint(self.terms[left.end : right.start]):
            return False
        if grammar.clitic and self.words[right.start].startswith(grammar.clitic):
            return True
        while between and between[-1] in grammar.hedges:
            between.pop()
        if not between:
            return False
        if between[-1] == ",":  # "The mayor, a lawyer" is one person, and "five, two of them" five.
            is_apposition = left.is_article and right.is_article
            return not is_apposition and "of" not in self.words[right.end : right.end + 1]
        return between[-1] in grammar.joiners and len(between) + left.is_article > 1

    def _is_claimed(self, count: Count) -> bool:
        """Does it belong to the next casualty word, as the 5 does in "3 killed 5 injured"?"""
        grammar = self.grammar
        for at in range(count.end, min(count.end + _NEAR, len(self.words))):
            word = self.words[at]
            if self.terms[at] in CASUALTIES:
                is_joined = grammar.clitic and word.startswith(grammar.clitic)
                return not (word in grammar.leading or is_joined or self._after_is_number(at))
            if word in ".," or word in grammar.joiners or word in grammar.openers:
                break
        return False

    def _after_is_number(self, at: int) -> bool:
        is_last = CASUALTIES.isdisjoint(self.terms[at + 1 : at + _NEAR])
        return is_last and self.terms[at + 1 : at + 2] == ["NUMBER"]

    def _who(self, count: Count) -> str:
        terms = self.terms[count.start : count.end + 2]
        return next((term for term in terms if term in PERSONS), "")

    def _is_further(self, at: int, who: str, earlier_at: int, earlier_who: str) -> bool:
        """Are these other people than those already counted?"""
        if not self.grammar.additions.isdisjoint(self.words[max(earlier_at, at - _LATE) : at]):
            return True
        return bool(who and earlier_who) and (who in _ATTACKERS) != (earlier_who in _ATTACKERS)
