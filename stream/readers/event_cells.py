"""What one cell of an event table means. Each parser raises ValueError for a bad value."""

import math
import re
from collections.abc import Callable
from functools import partial

import msgspec.inspect

from detectors.events import Event
from stream.readers.rejects import shown
from stream.readers.times import MONTHS

Parser = Callable[[str], int | float | bool | None]

# How R, pandas, databases and spreadsheets write a missing value.
MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "\\N")
_UNKNOWN = {"unknown", "na", "n/a", "none", "null", ".", "-", "–", "—", "?"}
_UNKNOWN_CODES = (-9, -99)
# Besides those, the GTD's codes for unknown in particular columns.
_OWN_UNKNOWN_CODE = {"year": 0, "month": 0, "day": 0, "damage": 4}
_FLAGS = {
    **dict.fromkeys(("true", "yes", "t", "y"), True),
    **dict.fromkeys(("false", "no", "f", "n"), False),
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’ \xa0\u202f])\d{3}(\1\d{3})*([.,]\d\d?)?")
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")


def _bounds() -> dict[str, tuple[float, float]]:
    """The range of each number, as `Event` declares it."""
    (event,) = msgspec.inspect.multi_type_info([Event])
    assert isinstance(event, msgspec.inspect.StructType)
    return {
        field.name: (kind.ge or 0, kind.le or math.inf)
        for field in event.fields
        for kind in getattr(field.type, "types", ())
        if isinstance(kind, msgspec.inspect.IntType | msgspec.inspect.FloatType)
    }


BOUNDS = _bounds()


def parser_for(name: str, kind: type, decimal_mark: str | None) -> Parser:
    """The file's `decimal_mark`, if known, tells whether 1.125 is thousands or a fraction."""
    if kind is bool:
        return _flag
    return partial(_coordinate, name) if kind is float else partial(_whole, name, decimal_mark)


def _number(text: str) -> float | None:
    plain = text.lower().replace(",", ".").replace("−", "-").removeprefix("'")
    if plain in _UNKNOWN:
        return None
    if len(plain) > 40 or not _DECIMAL.fullmatch(plain):
        raise ValueError(f"{shown(text)} is not a number")
    return float(plain)


def _within(name: str, number: float, text: str) -> float:
    low, high = BOUNDS[name]
    if not low <= number <= high:
        raise ValueError(f"{shown(text)} is not between {low} and {high}")
    return number


def _coordinate(name: str, text: str) -> float | None:
    number = _number(text)
    if number is None or (name == "lat" and number == -99):  # As a longitude, it is in Mexico.
        return None
    return _within(name, number, text)


def _whole(name: str, decimal_mark: str | None, text: str) -> int | None:
    if name == "month" and text.lower() in MONTHS:
        return MONTHS[text.lower()]
    digits = text
    grouped = _GROUPED.fullmatch(text)
    if grouped and (grouped[1] != decimal_mark or name == "year"):
        if grouped[1] == "." and decimal_mark is None and name != "year":
            raise ValueError(f"{shown(text)} may be thousands or a fraction; write only digits")
        digits = text.replace(grouped[1], "")
    number = _number(digits)
    if number is None or number in _UNKNOWN_CODES or number == _OWN_UNKNOWN_CODE.get(name):
        return None
    # Older GTD releases share a toll among linked attacks, which leaves fractions.
    return math.floor(_within(name, number, text) + 0.5)


def _flag(text: str) -> bool | None:
    if text.lower() in _FLAGS:
        return _FLAGS[text.lower()]
    number = _number(text)
    if number is None or number in _UNKNOWN_CODES:
        return None
    if number not in (0, 1):
        raise ValueError(f"{shown(text)} is not 0 or 1")
    return bool(number)
