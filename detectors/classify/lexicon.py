"""The keyword lists: what they hold, and how they are read from TOML."""

import tomllib
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from detectors.classify.folding import BREAK, join, words_and_marks
from detectors.errors import InputError

SHIPPED = Path(__file__).with_name("lexicon")

# The first three are the paper's categories, in the order of a reading's weights.
NORMAL, ATTACK, SEVERE, CONTEXT = range(4)

# Arabic writes "and", "in", "for" and "the" as part of the next word.
_ARABIC_PREFIXES = ("", "و", "ب", "ل", "ال", "وال", "بال", "لل")

Words = str | list[str]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    """Each table maps a concept to its words: a list, or a string with commas."""

    version: Literal[1] = 1
    language: str = "en"
    ignore: Words = ""
    normal: dict[str, Words] = {}
    attack: dict[str, Words] = {}
    severe: dict[str, Words] = {}
    context: dict[str, Words] = {}


class Keyword(NamedTuple):
    concept: str  # In capitals, so that it cannot be mistaken for a folded word.
    category: int
    languages: tuple[str, ...]
    written: str

    @property
    def opens_gate(self) -> bool:
        return self.category in (ATTACK, SEVERE)


def read_lexicon(own: Path | None = None) -> dict[str, Keyword]:
    """Give the shipped keywords, with those of `own` laid over them, by their search key.

    A key has a space before it, and one after it unless the keyword is a stem (`bomb*`).
    """
    keywords: dict[str, Keyword] = {}
    # English is read last, so that it decides a word that several languages share.
    paths = sorted(SHIPPED.glob("*.toml"), key=lambda path: (path.stem == "en", path.stem))
    for path in [*paths, own] if own else paths:
        file = _read(path)
        for category, table in enumerate((file.normal, file.attack, file.severe, file.context)):
            for concept, words in table.items():
                _add(keywords, words, concept.upper(), category, file.language)
        for key, _ in _keys(file.ignore):
            keywords.pop(key, None)
    return keywords


def _read(path: Path) -> _File:
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), _File)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the lexicon {path}: {error}") from error


def _add(
    keywords: dict[str, Keyword], words: Words, concept: str, category: int, language: str
) -> None:
    for key, written in _keys(words):
        shared = keywords[key].languages if key in keywords else ()
        languages = shared if language in shared else (language, *shared)
        keywords[key] = Keyword(concept, category, languages, written)


def _keys(words: Words) -> list[tuple[str, str]]:
    listed = words if isinstance(words, str) else ",".join(words)
    entries = [entry.strip() for entry in listed.replace("،", ",").split(",")]
    keys = []
    for entry, folded in zip(entries, words_and_marks(join(entries)).split(BREAK), strict=True):
        if key := folded.strip():
            ending = "" if entry.endswith("*") else " "
            prefixes = _ARABIC_PREFIXES if "ء" <= key[0] <= "ي" else ("",)
            keys += [(f" {prefix}{key}{ending}", entry) for prefix in prefixes]
    return keys
