"""Fold case, accents and punctuation out of many texts at once."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

# Texts are worked on as one string, with this character between them.
BREAK = "\0"
SPACE = ord(" ")

_DROPPED = 1
_PUNCTUATION = ".,:;!?%$/"
# Spellings that writers swap freely, and that Unicode does not count as the same letter.
_VARIANTS = dict(zip("ıةىیک،؛؟|\n", "iهييك,;?;;", strict=True))

_NOISE = re.compile(r"http[^\s\0]+|@\w+|&[a-z]{2,4};|RT |'s\b|’s\b")
# Without their accents, Turkish "died" is "became", and French "killed" is "Tuesday".
_ACCENT_MATTERS = ("öld", "Öld", "ÖLD", "tué", "Tué", "TUÉ")
# A mark inside a number (1,200 or 9:30) belongs to it.
_STOP = re.compile(r"[.;!?](?:(?<!\d.)|(?!\d))[.;!?]*")
_PAUSE = re.compile(r"[,:/](?:(?<!\d.)|(?!\d))")


def join(texts: Sequence[str]) -> str:
    joined = f" {BREAK} ".join(texts)
    if joined.count(BREAK) >= len(texts):
        joined = f" {BREAK} ".join([text.replace(BREAK, " ") for text in texts])
    return f" {joined} "


def letters_only(text: str) -> str:
    """Keep lower-case, unaccented letters and digits, with single spaces between words."""
    return _translate(text, _tables()[0])


def words_and_marks(text: str) -> str:
    """Like `letters_only`, but keep "." between sentences and "," between clauses, as words."""
    for word in _ACCENT_MATTERS:
        text = text.replace(word, f"{word}h")
    text = _translate(text, _tables()[1])
    return text_of(_squeezed(code_points(_PAUSE.sub(" , ", _STOP.sub(" . ", text)))))


def without_noise(text: str) -> str:
    """Drop links, handles and markup, whose letters are not the author's words."""
    return _NOISE.sub(" ", text)


def code_points(folded: str) -> NDArray[np.uint16]:
    """Give one number for each character of a folded text."""
    return np.frombuffer(folded.encode("utf-16-le"), np.uint16)


def text_of(points: NDArray[np.uint16]) -> str:
    return str(points.data, "utf-16-le")


def _translate(text: str, table: NDArray[np.uint16]) -> str:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return text_of(_squeezed(table.take(points, mode="clip")))


def _squeezed(points: NDArray[np.uint16]) -> NDArray[np.uint16]:
    blank = points == SPACE
    keep = points != _DROPPED
    keep[1:] &= ~(blank[1:] & blank[:-1])
    return np.asarray(points[keep])


@cache
def _tables() -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """Map each code point to its folded form: one table without punctuation, and one with."""
    marks = np.arange(0x10000, dtype=np.uint16)
    marks[0x2070:0x3040] = marks[0xD800:] = SPACE  # Symbols; emoji are clipped to the last entry.
    for block in (range(1, 0x1100), range(0x1E00, 0x2070), range(0xFE70, 0xFF5F)):
        marks[block.start : block.stop] = [_fold(chr(point)) for point in block]
    letters = marks.copy()
    letters[np.isin(marks, [ord(mark) for mark in _PUNCTUATION])] = SPACE
    return letters, marks


def _fold(character: str) -> int:
    kind = unicodedata.category(character)
    if kind in ("Mn", "Cf") or character == "ـ":  # Accents, joiners and the Arabic stretch mark.
        return _DROPPED
    if kind == "Nd":
        return ord("0") + int(character)
    base = unicodedata.normalize("NFKD", character)[0].lower()
    base = _VARIANTS.get(base, base)
    return ord(base) if base.isalnum() or base in _PUNCTUATION or kind == "Mc" else SPACE
