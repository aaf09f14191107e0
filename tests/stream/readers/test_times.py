from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream.readers.times import AmbiguousDateError, parse_date, parse_time

MOMENTS = st.datetimes(datetime(2001, 1, 1), datetime(2024, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
SPELLINGS = [
    "%Y-%m-%d %H:%M:%S UTC",
    "%Y/%m/%d %H:%M:%S",
    "%Y%m%d%H%M%S",
    "%d.%m.%Y %H:%M:%S",
    "%d-%b-%y %I:%M:%S %p",
    "%A, %B %d, %Y at %I:%M:%S%p",
    "%a, %d %b %Y %H:%M:%S GMT",
    "%a %b %d %H:%M:%S %z %Y",
]


@given(MOMENTS)
def test_a_moment_survives_any_spelling(moment):
    moment = moment.replace(microsecond=0)
    assert {parse_time(moment.strftime(spelling)) for spelling in SPELLINGS} == {moment}
    assert parse_time(moment.strftime("%m/%d/%Y %H:%M:%S"), "month first") == moment
    assert {parse_time(int(moment.timestamp()) * 10**n) for n in (0, 3, 6, 9)} == {moment}


def test_an_offset_counts():
    assert parse_time("14 Mar 2021 09:00 -0530") == datetime(2021, 3, 14, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("09-Feb-68", (1968, 2, 9)),
        ("Sept. 3rd, 1999", (1999, 9, 3)),
        ("2014-01-22 23:00:00-05:00", (2014, 1, 22)),
        ("13/02/04", (2004, 2, 13)),
        ("2/13/2004", (2004, 2, 13)),
        ("5/5/2004", (2004, 5, 5)),
        ("25569", (1970, 1, 1)),
        ("19990903", (1999, 9, 3)),
        ("March 1999", (1999, 3, None)),
        ("1999-03-00", (1999, 3, None)),
        ("1999-00-00", (1999, None, None)),
    ],
)
def test_dates(text, parts):
    assert parse_date(text) == parts


def test_day_and_month_are_never_guessed():
    with pytest.raises(AmbiguousDateError, match=r"'01/02/2024'.*YYYY-MM-DD"):
        parse_time("01/02/2024")


@pytest.mark.parametrize("text", ["", "12", "31/02/2020", "5 Mar 2020 10:00 CST", "9" * 60, True])
def test_nonsense(text):
    with pytest.raises(ValueError, match="is not a date"):
        parse_time(text)
