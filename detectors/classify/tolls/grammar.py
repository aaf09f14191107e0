"""Each language's number words, and the small words around a toll."""

import tomllib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from detectors.classify.folding import BREAK, join, words_and_marks


@dataclass(frozen=True, slots=True)
class Grammar:
    numbers: dict[str, int]
    articles: dict[str, int]  # Numbers only before a person: "a guard", but not "a market".
    nouns: dict[str, int]  # Nouns that carry their own number, such as the Arabic dual.
    counting: set[str]  # Every word of the three above.
    clitic: str  # An "and" that is written as part of the next word.
    plurals: tuple[str, ...]  # Endings of nouns that name more than one.
    ones: frozenset[str]  # Articles that are also the number one.
    joiners: frozenset[str]  # Two guards AND a driver.
    hedges: frozenset[str]  # Killed AT LEAST five.
    units: frozenset[str]  # After a number that counts something else: 23 YEARS.
    labels: frozenset[str]  # Before such a number: TERMINAL 3.
    prepositions: frozenset[str]  # Before a number that is not the subject.
    subsets: frozenset[str]  # Five, INCLUDING two children.
    openers: frozenset[str]  # They begin another clause.
    passives: frozenset[str]  # Five WERE killed.
    singulars: frozenset[str]  # The passives of one victim: the mayor WAS killed.
    leading: frozenset[str]  # Casualty words whose number always follows: KILLING five.
    totals: frozenset[str]  # Casualty words whose number may come late: the TOLL has risen to 9.
    rises: frozenset[str]  # The word that such a number must then follow, if any.
    additions: frozenset[str]  # They mark a toll as further to an earlier one.


_TABLES = ("numbers", "articles", "nouns")
_SETS = [field.name for field in fields(Grammar) if field.type == frozenset[str]]


@cache
def grammar_of(language: str) -> Grammar:
    """A language with no grammar of its own still has its digits read."""
    lists = _file().get(language, {})
    clitic = lists.get("clitic", "")
    numbers, articles, nouns = (_table(lists.get(name, ""), clitic) for name in _TABLES)
    return Grammar(
        numbers,
        articles,
        nouns,
        {*numbers, *articles, *nouns},
        clitic,
        tuple(_folded(lists.get("plurals", "").split())),
        **{name: frozenset(_folded(lists.get(name, "").split())) for name in _SETS},
    )


@cache
def _file() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))


def _table(entries: str, clitic: str) -> dict[str, int]:
    pairs = [entry.split("=") for entry in entries.split()]
    words = _folded([word for word, _ in pairs])
    return {
        prefix + word: int(value)
        for word, (_, value) in zip(words, pairs, strict=True)
        for prefix in ("", clitic)
    }


def _folded(words: list[str]) -> list[str]:
    return [word.strip() for word in words_and_marks(join(words)).split(BREAK)] if words else []
