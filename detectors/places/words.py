"""A text as a row of words, each of which is looked up only the first time it is seen."""

from collections.abc import Container, Sequence
from functools import cached_property

import msgspec

from detectors.places import affixes, cues
from detectors.places.gazetteer import OPENS_MAJOR
from detectors.places.names import Found, Name, Names
from detectors.places.spelling import TOKEN, fold
from detectors.places.vocabulary import COMMON, Use

_MOST_WORDS_KEPT = 70_000
_LONGEST_WORD = 200
_LONGEST_UNSPACED_NAME = 14
_COMMONEST = 6.1
_MOST_EVIDENCE = 3.0  # What wording and context can add to a name in lower case.


class Word(msgspec.Struct, gc=False):
    key: str
    capital: bool = False  # It starts with one.
    capitals: bool = False  # It has nothing else.
    lower_case: bool = False  # Neither this nor `capital` holds in a script without case.
    use: Use = COMMON
    rare: bool = False
    name: Name | None = None
    opens: bool = False  # Names of several words start with it.
    locative: bool = False  # It carries an affix that means "in".
    notable: bool = False  # A place's name may start here.
    inside: "Passage | None" = None  # For a hashtag, the words in it.


NOTHING = Word("")  # A link, a handle, or the edge of the text.


class Passage(msgspec.Struct, gc=False):
    """`words[n]` is spelt `parts[2n + 1]` and follows `gaps[n]`, which is `parts[2n]`.

    A text's `words` end with NOTHING, twice, so that looking two words past either end is safe.
    """

    parts: list[str]
    gaps: list[str]
    words: list[Word]
    tagged: Container[int] = ()  # The words that are part of a hashtag.

    def spelling(self, first: int, last: int) -> str:
        return "".join(self.parts[2 * first + 1 : 2 * last + 2])


class Words(dict[str, Word]):
    """The tokens seen so far. It is a dict so that a known token costs no Python call."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._new: list[Word] = []  # Not yet looked up.

    def read(self, texts: Sequence[str]) -> list[Passage]:
        if len(self) >= _MOST_WORDS_KEPT:
            self.clear()
        passages = list(map(self._passage, texts))
        while self._new:
            self._look_up(self._new.pop())
        return passages

    def _passage(self, text: str) -> Passage:
        parts = TOKEN.split(text)
        words = [*map(self.__getitem__, parts[1::2]), NOTHING, NOTHING]
        if "#" in text or affixes.is_unspaced(text):
            return _with_tags_opened(parts, words)
        return Passage(parts, parts[::2], words)

    def __missing__(self, token: str) -> Word:
        if "://" in token or token[0] == "@" or len(token) > _LONGEST_WORD:
            return NOTHING
        word = self[token] = self._compound(token) or self._word(token)
        return word

    def _compound(self, token: str) -> Word | None:
        if token[0] == "#":
            if not token.strip("#_"):
                return NOTHING
            return self._made_of(["#", *affixes.split_tag(token[1:], self._is_well_known)])
        if affixes.is_unspaced(token):
            pieces = self._unspaced.split(token)
            if len(pieces) > 1:
                return self._made_of(pieces)
            return NOTHING if len(token) > _LONGEST_UNSPACED_NAME else None
        return None

    def _made_of(self, pieces: list[str]) -> Word:
        parts = [""]
        for piece in pieces:
            if piece in "#_":
                parts[-1] += piece
            else:
                parts += piece, ""
        return Word("", inside=Passage(parts, parts[::2], [self[part] for part in parts[1::2]]))

    @cached_property
    def _unspaced(self) -> affixes.UnspacedSplitter:
        return affixes.UnspacedSplitter(self._names.gazetteer.unspaced_names())

    def _is_well_known(self, token: str) -> bool:
        name, _ = self._names.look_up(fold(token))
        return name is not None and name.prior > max(4.0, name.doubt - 1.5)

    def _word(self, token: str) -> Word:
        key = fold(token)
        if not key or key[0].isdigit():
            return Word(key)
        word = Word(key, token[0].isupper(), token.isupper(), token[0].islower())
        self._new.append(word)
        return word

    def _look_up(self, word: Word) -> None:
        key, lower_case, look_up = word.key, word.lower_case, self._names.look_up
        usage = self._names.vocabulary.usage(key)
        word.use, word.rare = usage.use, usage.rare
        name, opens = look_up(key, True) if word.capitals and len(key) <= 3 else look_up(key)
        if name is None and opens is None and usage.capitalised < 2.5:
            name, opens = self._inflect(word)
        if name and (not lower_case or name.prior + _MOST_EVIDENCE >= name.lower_case_doubt):
            word.name = name
        if opens is not None:
            # Few names start with "the" or "in", and trying them all would double the work.
            major = opens == OPENS_MAJOR and usage.lower_case < _COMMONEST
            word.opens = major or not lower_case
        word.notable = word.opens or word.name is not None or (word.capital and word.rare)

    def _inflect(self, word: Word) -> Found:
        """Read the word as an inflection of a well-known name, or of a cue, if it is one."""
        for stem, locative in affixes.stems(word.key):
            name, opens = self._names.look_up(stem)
            well_known = name is not None and name.prior > max(4.5, name.doubt)
            begins_one = opens == OPENS_MAJOR and not stem.isascii()
            if well_known or begins_one or (stem in cues.KIND_WORDS and not stem.isascii()):
                word.key, word.locative = stem, locative
                return name, opens
        return None, None


def _with_tags_opened(closed_parts: list[str], closed_words: list[Word]) -> Passage:
    """Put the words of each hashtag in its place."""
    parts = closed_parts[:1]
    words: list[Word] = []
    tagged: set[int] = set()
    done = 0
    for n, word in enumerate(closed_words):
        if inside := word.inside:
            parts += closed_parts[2 * done + 1 : 2 * n + 1]
            parts[-1] += inside.parts[0]
            parts += inside.parts[1:]
            parts[-1] += closed_parts[2 * n + 2]
            words += closed_words[done:n]
            tagged.update(range(len(words), len(words) + len(inside.words)))
            words += inside.words
            done = n + 1
    parts += closed_parts[2 * done + 1 :]
    return Passage(parts, parts[::2], words + closed_words[done:], tagged)
