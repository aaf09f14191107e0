"""Quarters as whole numbers: four times the year, plus 0 to 3."""

import re

from detectors.errors import InputError

AHEAD = 4  # A forecast covers this many quarters.


def quarter_of(year: int, month: int) -> int:
    return year * 4 + (month - 1) // 3


def quarter_name(quarter: int) -> str:
    return f"{quarter // 4}Q{quarter % 4 + 1}"


def names_after(quarter: int) -> list[str]:
    return [quarter_name(quarter + step) for step in range(1, AHEAD + 1)]


def read_period(text: str) -> tuple[int, int] | None:
    """The first and last quarter of a year, a run of years, a half, a quarter, a month or a day."""
    found = re.fullmatch(r"((?:19|20|21)\d\d)[-_/ ]?(.*)", text.strip().lower())
    if not found:
        return None
    first, rest = int(found[1]) * 4, found[2]
    if not rest:
        return first, first + 3
    if re.fullmatch(r"(19|20|21)\d\d", rest):
        return (first, int(rest) * 4 + 3) if int(rest) * 4 >= first else None
    if re.fullmatch(r"h?[12]", rest):
        first += 2 * (int(rest[-1]) - 1)
        return first, first + 1
    if re.fullmatch(r"q[1-4]", rest):
        return (first + int(rest[-1]) - 1,) * 2
    if month := re.fullmatch(r"(0[1-9]|1[0-2])([-/]\d\d([t ].*)?)?", rest):
        return (quarter_of(first // 4, int(month[1])),) * 2
    return None


def period_span(text: str) -> tuple[int, int]:
    span = read_period(text)
    if span is None:
        raise InputError(
            f"{text[:40]!r} is not a period. Write it as 1995, 1985_1989, 2000_1 (a half year),"
            " 2000Q3, 2000-07 or 2000-07-15."
        )
    return span
