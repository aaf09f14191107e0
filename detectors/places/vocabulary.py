"""How ordinary a word is: what tells "Police" the word from Police the Polish town."""

from enum import IntEnum
from pathlib import Path

import msgspec

from detectors.places.tables import Table, read_columns

_STEPS = 8  # Frequencies are stored in eighths, in six bits each.


class Use(IntEnum):
    """What a word mostly is, in English."""

    OTHER = 0
    COMMON = 1
    PLACE = 2
    GIVEN_NAME = 3
    SURNAME = 4


# Python 3.11 is slow to fetch a member from its enum, and these are wanted for every word.
OTHER, COMMON, PLACE, GIVEN_NAME, SURNAME = _USES = tuple(Use)


class Usage(msgspec.Struct, frozen=True, gc=False):
    """Frequencies are on the Zipf scale: 3 is once in a million words, 6 once in a thousand."""

    use: Use = Use.OTHER
    capitalised: float = 0
    lower_case: float = 0
    abroad: float = 0  # In the other language that uses it most.

    @property
    def rare(self) -> bool:
        return self.capitalised < 3 and self.abroad < 4 and self.use is not COMMON

    def packed(self) -> int:
        number = int(self.use)
        for frequency in self.capitalised, self.lower_case, self.abroad:
            number = number << 6 | min(63, round(frequency * _STEPS))
        return number


UNKNOWN = Usage()


class Vocabulary:
    def __init__(self, path: Path) -> None:
        self._table = Table("words", read_columns(path))

    def usage(self, word: str) -> Usage:
        for n in self._table.get(word):
            return Usage(
                _USES[n >> 18], (n >> 12 & 63) / _STEPS, (n >> 6 & 63) / _STEPS, (n & 63) / _STEPS
            )
        return UNKNOWN
