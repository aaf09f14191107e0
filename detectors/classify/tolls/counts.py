"""Find the numbers in a text that could count people, and pass over ages, times and dates."""

import re

import msgspec

from detectors.classify.passages import Passage
from detectors.classify.tolls.grammar import Grammar

PERSONS = frozenset({"PEOPLE", "POLICE", "MILITARY", "FIGURE", "GUNMAN", "MILITANT", "SUSPECT"})
CASUALTIES = frozenset({"KILLED", "MURDER", "WOUNDED"})
_HUMAN = PERSONS | CASUALTIES | {"CASUALTIES"}
_THINGS = frozenset(
    {
        "BOMB",
        "BOMBING",
        "BLAST",
        "SHELLING",
        "SHOT",
        "SHOOTING",
        "A_SHOOTING",
        "GUNFIRE",
        "WEAPON",
        "ATTACK",
    }
    | {"TERROR", "VEHICLE", "PROPERTY", "VENUE", "LOCALITY", "ANIMAL", "DISASTER", "INDUSTRY"}
)
_DIGITS = re.compile(r"\d{1,6}|\d{1,3}[.,]\d{3}")
_YEARS = range(1900, 2100)
_NOUN_PHRASE = 5  # Words from an article to its noun: "a 23 year old guard".


class Count(msgspec.Struct, gc=False):
    value: int
    start: int
    end: int
    is_article: bool = False


def find_counts(passage: Passage, grammar: Grammar) -> list[Count]:
    words = passage.words
    counting = grammar.counting
    counts = []
    done = -1
    for start in [
        n for n, word in enumerate(words) if word in counting or word[-1] in "0123456789"
    ]:
        word = words[start]
        if start < done or (start == done and word in grammar.nouns):
            continue
        if word in grammar.articles and not _is_no_one(words, start, grammar):
            count = _article(passage, start, grammar)
        elif word in grammar.nouns:
            count = Count(grammar.nouns[word], start, start + 1)
        else:
            count = _number(words, start, grammar)
            done = count.end if count else done
            count = count if count and _counts_people(passage, count, grammar) else None
        if count:
            counts.append(count)
            done = count.end
    return counts


def is_one_person(passage: Passage, at: int, grammar: Grammar) -> bool:
    return (
        passage.terms[at] in PERSONS
        and bool(grammar.plurals)
        and not passage.words[at].endswith(grammar.plurals)
    )


def _is_no_one(words: list[str], at: int, grammar: Grammar) -> bool:
    following = grammar.numbers.get(words[at + 1], 0) if at + 1 < len(words) else 0
    return following == 1 and grammar.articles[words[at]] == 0


def _article(passage: Passage, start: int, grammar: Grammar) -> Count | None:
    words, terms = passage.words, passage.terms
    value = grammar.articles[words[start]]
    for at in range(start + 1, min(start + 1 + _NOUN_PHRASE, len(words))):
        word = words[at]
        if terms[at] in CASUALTIES:  # "Un mort" and "no injuries", but not "the dead".
            is_noun = at == start + 1 and (value == 0 or words[start] in grammar.ones)
            return Count(value, start, at, is_article=True) if is_noun else None
        if terms[at] in PERSONS:
            while at + 1 < len(words) and terms[at + 1] in PERSONS:
                at += 1
            is_thing = at + 1 < len(words) and terms[at + 1] in _THINGS  # A police station.
            is_many = value == 1 and grammar.plurals and words[at].endswith(grammar.plurals)
            return None if is_thing or is_many else Count(value, start, at + 1, is_article=True)
        if word in grammar.prepositions or word in grammar.counting or word in ".,":
            break
        if word in grammar.joiners or word in grammar.openers or word in grammar.passives:
            break
    return None


def _number(words: list[str], start: int, grammar: Grammar) -> Count | None:
    if words[start] in grammar.articles:
        return Count(0, start, start + 2)
    if words[start] in grammar.numbers:
        return _spelt_out(words, start, grammar)
    digits = words[start].removeprefix(grammar.clitic)
    if not _DIGITS.fullmatch(digits):
        return None
    return Count(int(digits.replace(",", "").replace(".", "")), start, start + 1)


def _spelt_out(words: list[str], start: int, grammar: Grammar) -> Count:
    """Read "two hundred and five", "quatre-vingt-dix", "on bir" or "خمسة وعشرون"."""
    value = last = grammar.numbers[words[start]]
    end = start + 1
    while end < len(words):
        at = end + (words[end] in grammar.joiners and last >= 20 and end + 1 < len(words))
        part = grammar.numbers.get(words[at]) or grammar.articles.get(words[at], 0)
        if words[at] in grammar.articles and (last < 10 or words[at] not in grammar.ones):
            break
        if (part in (100, 1000) or (last, part) in ((4, 20), (2, 12))) and value < part:
            value *= part
        elif (0 < part < last and last % 10 == 0) or (grammar.clitic and last < 10 <= part):
            value += part
        else:
            break
        last, end = part, at + 1
    return Count(value, start, end)


def _counts_people(passage: Passage, count: Count, grammar: Grammar) -> bool:
    before = passage.words[count.start - 1] if count.start else ""
    after = passage.words[count.end : count.end + 2]
    terms = passage.terms[count.end : count.end + 2]
    if before in grammar.labels:
        return False
    if not after:
        return count.value not in _YEARS
    if after[0].partition(" ")[0] in grammar.units or " ".join(after) in grammar.units:
        return False
    if before == after[0] == ",":  # An age: "a man, 23, was killed".
        return False
    if count.value in _YEARS and len(passage.words[count.start]) == 4:
        return terms[0] in _HUMAN and before not in grammar.prepositions
    # "Two cars" are things, but "two bus drivers" and "two shot dead" are people.
    return terms[0] not in _THINGS or terms[-1] in PERSONS or after[0] == "shot"
