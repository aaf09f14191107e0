import io

import polars as pl
import pytest

from batch.forecast.quarters import period_span, quarter_name, read_period
from batch.forecast.ties import from_table
from detectors.errors import InputError

WIDE = "id,tie_id,kinship,1998_1999,2000_1,2000_2\na,b,0,1,2,\nb,a,0,1,2,\nb,c,1,0,3, \n,,,,,\n"


def read(text, until=None):
    return from_table(pl.read_csv(io.StringIO(text), infer_schema=False), "Ring", until)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("1995", "1995Q1 1995Q4"),
        ("1985_1989", "1985Q1 1989Q4"),
        ("2000_2", "2000Q3 2000Q4"),
        ("2000 H1", "2000Q1 2000Q2"),
        ("2000-Q3", "2000Q3 2000Q3"),
        ("2000-02", "2000Q1 2000Q1"),
        ("2000-11-05 00:00:00", "2000Q4 2000Q4"),
    ],
)
def test_periods(text, span):
    assert " ".join(map(quarter_name, period_span(text))) == span


@pytest.mark.parametrize("text", ["", "spring", "2000_3", "2000-13", "1999_1990", "3/4/2001"])
def test_what_is_no_period(text):
    assert read_period(text) is None


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        "period,source,target,value\n1998_1999,a,b,1\n2000_1,a,b,2\n2000_1,c,b,3\n2000_2,a,c,0\n",
    ],
)
def test_a_tie_holds_through_its_period(text):
    ties = read(text)
    assert (ties.groups, quarter_name(ties.first)) == (["Ring"], "1998Q1")
    assert ties.measures[0, 0].tolist() == [2] * 8 + [3, 3, 0, 0]


def test_ties_with_a_start_an_end_and_groups():
    ties = read("group,from,to,start,end\nX,a,b,2000Q1,\nX,b,c,2000Q2,2000Q3\nY,d,e,2000Q4,\n")
    assert ties.groups == ["X", "Y"]
    assert ties.measures[:, 0].tolist() == [[2, 3, 3, 2], [0, 0, 0, 2]]


def test_a_period_that_had_not_ended_is_not_seen():
    ties = read(WIDE, until=period_span("2000Q1")[1])
    assert quarter_name(ties.last) == "1999Q4"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("who,whom,period\na,b,2000\n", "source and target"),
        ("source,target\na,b\n", "needs dates"),
        ("source,target,period\na,b,soon\n", "'soon' is not a period"),
        ("source,target,period\na,b,\n", "nothing in the column period"),
        ("source,target,start,end\na,b,2001,2000\n", "end before they start"),
        ("source,target,period\n", "holds no tie"),
    ],
)
def test_a_bad_file_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
