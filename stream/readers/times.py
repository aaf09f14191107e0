"""Dates and times as people, platforms and spreadsheets write them."""

import calendar
import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from stream.readers.rejects import shown

Order = Literal["day first", "month first"]
DateParts = tuple[int, int | None, int | None]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4, None)
}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_GAP = r"[-/., ]{1,2}"
_CLOCK = r"(?:(?:t|,? +(?:at )?)(?P<clock>\d\d?[:.]\d\d.*))?"
_DATES = [
    re.compile(_WEEKDAY + pattern)
    for pattern in (
        rf"(?P<year>\d{{4}}){_GAP}(?P<month>\d\d?|[a-z]{{3,9}}){_GAP}{_DAY}{_CLOCK}",
        rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}{_CLOCK}",
        rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}{_CLOCK}",
        rf"{_MONTH} +{_DAY} (?P<clock>\d\d:.*) (?P<year>\d{{4}})",  # Twitter's, and C's.
    )
]
_YEAR_LAST = re.compile(
    rf"{_WEEKDAY}(?P<first>\d\d?)(?P<gap>[-/.]) ?(?P<second>\d\d?)[-/.] ?{_YEAR}{_CLOCK}"
)
_WITHOUT_DAY = [
    re.compile(r"(?P<year>\d{4})(?:[-/](?P<month>\d\d?))?"),
    re.compile(rf"(?P<month>\d\d?|[a-z]{{3,9}}){_GAP}(?P<year>\d{{4}})"),
]
_TIME_OF_DAY = re.compile(
    r"(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc?|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?(?: utc)?"
)
_NUMBER = re.compile(r"\d+(\.\d+)?")
_LONGEST = 64


class AmbiguousDateError(ValueError):
    def __init__(self, text: str) -> None:
        super().__init__(
            f"the date {shown(text)} could have its day or its month first; "
            "write dates as YYYY-MM-DD"
        )


def in_utc_if_naive(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def from_epoch(count: float) -> datetime:
    """Its size tells whether a count is of seconds, or of milli-, micro- or nanoseconds."""
    per_second = next((unit for unit in (1, 10**3, 10**6) if abs(count) < unit * 10**11), 10**9)
    return _EPOCH + timedelta(microseconds=count * 10**6 // per_second)


def parse_time(value: object, order: Order | None = None) -> datetime:
    """Read a moment. One without a zone is in UTC."""
    try:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return from_epoch(value)
        if isinstance(value, str) and len(text := value.strip()) <= _LONGEST:
            return _from_text(text, order)
    except AmbiguousDateError:
        raise
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"{shown(value)} is not a date or time like 2024-05-31T18:52:00Z")


def parse_date(text: str, order: Order | None = None) -> DateParts:
    """Read a year, month and day, as written. The last two may be left out, or zero."""
    lowered = re.sub(r"(-00)+$", "", text.lower()) if len(text) <= _LONGEST else ""
    for pattern in _WITHOUT_DAY:
        if match := pattern.fullmatch(lowered):
            month = _month(match["month"]) if match["month"] else None
            if month is None or month in range(1, 13):
                return int(match["year"]), month, None
    moment = parse_time(text, order)
    return moment.year, moment.month, moment.day


def order_shown_by(texts: Iterable[str]) -> Order | None:
    """The order of day and month in the first date that can be read in only one way."""
    for text in texts:
        if match := _YEAR_LAST.fullmatch(text.lower()):
            first, second = int(match["first"]), int(match["second"])
            if min(first, second) <= 12 < max(first, second) <= 31:
                return "day first" if first > 12 else "month first"
    return None


def is_ambiguous(text: str) -> bool:
    match = _YEAR_LAST.fullmatch(text.lower())
    if not match or match["gap"] == ".":  # Nobody writes the month first with dots.
        return False
    first, second = int(match["first"]), int(match["second"])
    return first != second and max(first, second) <= 12


def day_exists(year: int | None, month: int, day: int) -> bool:
    return day <= calendar.monthrange(year or 2000, month)[1]


def _from_text(text: str, order: Order | None) -> datetime:
    if _NUMBER.fullmatch(text):
        return _from_digits(text)
    try:
        return in_utc_if_naive(datetime.fromisoformat(text))
    except ValueError:
        lowered = " ".join(text.lower().split())
    if match := _YEAR_LAST.fullmatch(lowered):
        if order is None and is_ambiguous(lowered):
            raise AmbiguousDateError(text)
        day, month = int(match["first"]), int(match["second"])
        if (order or order_shown_by([lowered])) == "month first":
            day, month = month, day
        return _at(date(_year(match["year"]), month, day), match["clock"])
    for pattern in _DATES:
        if match := pattern.fullmatch(lowered):
            written = date(_year(match["year"]), _month(match["month"]), int(match["day"]))
            return _at(written, match["clock"])
    raise ValueError(text)


def _from_digits(text: str) -> datetime:
    whole_digits = len(text.partition(".")[0])
    if whole_digits == 5:  # A spreadsheet's count of days, from 1927 to 2173.
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86_400))
    if whole_digits in (8, 14):
        return in_utc_if_naive(datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}"))
    if whole_digits < 9:
        raise ValueError(text)
    return from_epoch(float(text) if "." in text else int(text))


def _month(text: str) -> int:
    return int(text) if text.isdecimal() else MONTHS.get(text, 0)


def _year(text: str) -> int:
    """Records are of the past, so 68 is 1968."""
    if len(text) == 4:
        return int(text)
    year = 2000 + int(text)
    return year if year <= datetime.now(UTC).year else year - 100


def _at(day: date, clock: str | None) -> datetime:
    match = _TIME_OF_DAY.fullmatch(clock or "0:00")
    if not match:
        raise ValueError(clock)
    hour, minute, second, fraction, half, sign, zone_hours, zone_minutes = match.groups("")
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    zone = f"{sign}{zone_hours:0>2}:{zone_minutes:0>2}" if sign else "Z"
    return datetime.fromisoformat(f"{day}T{hours:02}:{minute}:{second:0>2}.{fraction or 0}{zone}")
