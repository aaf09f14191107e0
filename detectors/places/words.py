"""A text as a row of words, each of which is looked up only the first time it is seen."""

from functools import cached_property

import msgspec

from detectors.places import affixes, cues
from detectors.places.gazetteer import Filed
from detectors.places.names import Name, Names
from detectors.places.spelling import TOKEN, fold
from detectors.places.vocabulary import Use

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
    use: Use = Use.COMMON
    rare: bool = False
    name: Name | None = None
    opens: bool = False  # Names of several words start with it.
    locative: bool = False  # It carries an affix that means "in".
    notable: bool = False  # A place's name may start here.
    pieces: list[str] | None = None  # For a hashtag, the words in it.


NOTHING = Word("")  # A link, a handle, or the edge of the text.


class Passage(msgspec.Struct, gc=False):
    """`words[n]` is spelt `parts[2n + 1]` and follows the gap `parts[2n]`.

    `words` ends with NOTHING, twice, so that looking two words past either end is safe.
    """

    parts: list[str]
    words: list[Word]
    tagged: set[int]  # The words that are part of a hashtag.

    def gap_before(self, n: int) -> str:
        return self.parts[2 * n]

    def spelling(self, first: int, last: int) -> str:
        return "".join(self.parts[2 * first + 1 : 2 * last + 2])


class Words(dict[str, Word]):
    """The tokens seen so far. It is a dict so that a known token costs no Python call."""

    def __init__(self, names: Names) -> None:
        self._names = names

    def read(self, text: str) -> Passage:
        parts = TOKEN.split(text)
        words = list(map(self.__getitem__, parts[1::2]))
        passage = Passage(parts, words, set())
        if "#" in text or not text.isascii():
            passage = self._with_tags_opened(passage)
        passage.words += NOTHING, NOTHING
        return passage

    def _with_tags_opened(self, closed: Passage) -> Passage:
        compounds = [(n, word.pieces) for n, word in enumerate(closed.words) if word.pieces]
        if not compounds:
            return closed
        parts: list[str] = []
        words: list[Word] = []
        tagged, done = set(), 0
        for n, pieces in compounds:
            parts += closed.parts[2 * done : 2 * n]
            words += closed.words[done:n]
            gap, done = closed.parts[2 * n], n + 1
            for piece in pieces:
                if piece in "#_":
                    gap += piece
                else:
                    tagged.add(len(words))
                    words.append(self[piece])
                    parts += gap, piece
                    gap = ""
            closed.parts[2 * done] = gap + closed.parts[2 * done]
        return Passage(parts + closed.parts[2 * done :], words + closed.words[done:], tagged)

    def __missing__(self, token: str) -> Word:
        if token[0] == "@" or "://" in token or len(token) > _LONGEST_WORD:
            return NOTHING
        if len(self) >= _MOST_WORDS_KEPT:
            self.clear()
        word = self[token] = self._compound(token) or self._word(token)
        return word

    def _compound(self, token: str) -> Word | None:
        if token[0] == "#":
            if not token.strip("#_"):
                return NOTHING
            return Word("", pieces=["#", *affixes.split_tag(token[1:], self._is_well_known)])
        if affixes.is_unspaced(token):
            pieces = self._unspaced.split(token)
            if len(pieces) > 1:
                return Word("", pieces=pieces)
            return NOTHING if len(token) > _LONGEST_UNSPACED_NAME else None
        return None

    @cached_property
    def _unspaced(self) -> affixes.UnspacedSplitter:
        return affixes.UnspacedSplitter(self._names.gazetteer.unspaced_names())

    def _is_well_known(self, token: str) -> bool:
        name, _ = self._names.look_up(fold(token), False)
        return name is not None and name.options[0][0] > max(4.0, name.doubt - 1.5)

    def _word(self, token: str) -> Word:
        key = fold(token)
        if not key or key[0].isdigit():
            return Word(key)
        capital, lower_case = token[0].isupper(), token[0].islower()
        usage = self._names.vocabulary.usage(key)
        rare = usage.use is not Use.COMMON and usage.capitalised < 3 and usage.abroad < 4
        word = Word(key, capital, token.isupper(), lower_case, usage.use, rare)
        word.name, opens = self._names.look_up(key, word.capitals and len(key) <= 3)
        if word.name is None and opens is None and usage.capitalised < 2.5:
            opens = self._inflect(word)
        if lower_case and (name := word.name):
            hopeless = name.options[0][0] + _MOST_EVIDENCE < name.lower_case_doubt
            word.name = None if hopeless else name
        # Few names start with "the" or "in", and trying them all would double the work.
        major = opens == Filed.OPENS_MAJOR and usage.lower_case < _COMMONEST
        word.opens = major or (opens is not None and not lower_case)
        word.notable = word.opens or word.name is not None or (capital and rare)
        return word

    def _inflect(self, word: Word) -> int | None:
        """Read the word as an inflection of a well-known name, or of a cue, if it is one."""
        for stem, locative in affixes.stems(word.key):
            name, opens = self._names.look_up(stem, False)
            well_known = name is not None and name.options[0][0] > max(4.5, name.doubt)
            begins_one = opens == Filed.OPENS_MAJOR and not stem.isascii()
            if well_known or begins_one or (stem in cues.KIND_WORDS and not stem.isascii()):
                word.key, word.name, word.locative = stem, name, locative
                return opens
        return None
