"""Reduce a post to its words, and recognise copies of it."""

import re
import string
from functools import lru_cache
from zlib import crc32

MAX_CHARACTERS = 1000  # An article says what it is about in its first lines.
SKETCH_BITS = 256
SKETCH_WORDS = 32

_LINKS_AND_HANDLES = re.compile(rb"http\S+|@\w+|&\w+;")
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
# Spelled without "+" so that the regex engine can skip ahead to the first such character.
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")
_WIDE_PUNCTUATION = re.compile(r"\W+")
_MARKS = "\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0640\u0307"
_SPELLINGS = str.maketrans("أإآةىı", "اااهيi", _MARKS)
_BITS = [1 << bit for bit in range(SKETCH_BITS)]


def words_of(text: str) -> list[bytes]:
    """The words in lower case, without links, handles, punctuation or spelling variants."""
    text = text[:MAX_CHARACTERS].lower()
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: _plain(run[0]), text)
    return _LINKS_AND_HANDLES.sub(b" ", text.encode()).translate(_PUNCTUATION).split()


@lru_cache(maxsize=10_000)
def _plain(run: str) -> str:
    return _WIDE_PUNCTUATION.sub(" ", run.translate(_SPELLINGS))


def sketch(text: str, words: list[bytes]) -> bytes:
    """One bit for each pair of neighbouring words. Of a retweet, only the quoted words count."""
    if "RT @" in text and b"rt" in words:
        words = words[words.index(b"rt") + 1 :] or words
    bits = 0
    # Starting a word's checksum from the one before it hashes the pair.
    for pair in map(crc32, words[1:SKETCH_WORDS] or words, map(crc32, words)):
        bits |= _BITS[pair % SKETCH_BITS]
    return bits.to_bytes(SKETCH_BITS // 8)


def is_copy(one: int, other: int) -> bool:
    """Whether one sketch repeats most of the other, as a retweet, quotation or cut copy does."""
    shared = (one & other).bit_count()
    shorter, longer = one.bit_count(), other.bit_count()
    if shorter > longer:
        shorter, longer = longer, shorter
    if shorter >= 6:
        return shared >= 0.7 * shorter
    # A few words, such as "shooting in Lyon", are part of many independent reports.
    return shared >= max(1, longer - 1) or shared == shorter >= 4
