"""Every event here is invented."""

import csv
import io
import json
from dataclasses import dataclass

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.errors import InputError
from detectors.event_table import SCHEMA, to_table
from detectors.events import Event
from detectors.records import Post
from stream.readers import events as event_reading
from stream.readers.event_formats import COLUMN_NAMES, GTD, event_columns
from stream.readers.events import decode_events
from stream.readers.recognise import read_any
from tests.stream.readers.samples import encoded, lines, post, workbook


@dataclass
class Example:
    row: dict
    event: Event


PLACE = {"country": "Norland", "province": "Upper", "city": "Exampleton", "lat": 1.5, "lon": -99.0}
POINT = {"latitude": 1.5, "longitude": -99}
EXAMPLES = {
    "gtd": Example(
        {"eventid": 200103000007, "iyear": 2001, "imonth": 3, "iday": 0, "country": 58}
        | {"country_txt": "Norland", "provstate": "Upper", "city": "Exampleton", **POINT}
        | {"location": "By the bridge", "gname": "Unknown", "gname2": "NA", "nkill": 2.5}
        | {"nwound": -99, "nkillus": -9, "propextent": 4, "suicide": 1, "crit1": 0, "success": -9},
        Event(
            *("200103000007", 2001, 3),
            **PLACE,
            group="Unknown",
            killed=3,
            suicide=True,
            political_aim=False,
        ),
    ),
    "acled": Example(
        {"event_id_cnty": "NOR1", "event_date": "15 March 2021", "year": 2021, "time_precision": 3}
        | {"event_type": "Explosions", "sub_event_type": "Suicide bomb", "actor1": "Red Front"}
        | {"assoc_actor_1": "Blue Front; Others", "country": "Norland", "admin1": "Upper", **POINT}
        | {"location": "Exampleton", "notes": "A note.", "fatalities": 4, "timestamp": 1675102875},
        Event(
            *("NOR1", 2021, 3),
            **PLACE,
            summary="A note.",
            group="Red Front",
            group2="Blue Front",
            attack_type="Suicide bomb",
            killed=4,
            suicide=True,
        ),
    ),
    "ucdp": Example(
        {"id": "17", "year": 2014, "type_of_violence": 1, "side_a": "Government of Norland"}
        | {"side_b": "Red Front", "where_prec": 1, "where_coordinates": "Exampleton town", **POINT}
        | {"adm_1": "Upper", "country": "Norland", "date_prec": 1, "best": 5}
        | {"date_start": "2014-01-22 00:00:00.000"},
        Event(
            *("17", 2014, 1, 22),
            **PLACE,
            group="Red Front",
            attack_type="State-based conflict",
            killed=5,
        ),
    ),
    "rand": Example(
        {"Date": "2/9/68", "City": "Exampleton", "Country": "Norland", "Perpetrator": "Red Front"}
        | {"Weapon": "Firearms", "Injuries": 1, "Fatalities": 0, "Description": "Shots."},
        Event(
            *("bd0dd27fa0f903cdd601", 1968, 2, 9),
            country="Norland",
            city="Exampleton",
            summary="Shots.",
            group="Red Front",
            weapon_type="Firearms",
            killed=0,
            wounded=1,
        ),
    ),
}


def as_csv(*rows, separator=","):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([rows[0], *(row.values() for row in rows)])
    return content.getvalue()


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_data_set_gives_the_same_event_by_every_route(files, name):
    row, event = EXAMPLES[name].row, EXAMPLES[name].event
    assert decode_events([encoded(row)]) == ([event], [])
    shouted = {key.upper(): value for key, value in row.items()}
    for content in (
        as_csv(row),
        "Title\n\n" + as_csv(shouted, separator=";"),
        workbook([["Read me"]], [["Title"], list(row), list(row.values())]),
        lines(row),
        json.dumps({"count": 1, "data": [row]}, indent=1),
    ):
        assert files.events(content) == [event]
        assert list(read_any(files.save(content), print)) == [[event]]
    assert files.table(as_csv(row)).equals(to_table([event]))
    assert files.table(lines(row)).schema == SCHEMA


def test_every_field_has_a_column_in_the_gtd():
    shared = ("city", "latitude", "longitude", "summary", "suicide", "success", "extended")
    _, found = event_columns((*GTD.columns.values(), *shared, "multiple"))
    assert found.keys() == SCHEMA.keys()


def test_own_events_keep_their_order_among_raw_rows():
    own = Event("mine", 2020, 2, 29, killed=1, exercise="drill")
    extended = msgspec.to_builtins(own) | {"comment": "An extra field"}
    values = [encoded(EXAMPLES["gtd"].row), msgspec.json.encode(own), encoded(extended)]
    assert decode_events(values) == ([EXAMPLES["gtd"].event, own, own], [])


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"", "empty"),
        (b"\xff", "UTF-8"),
        (b"{}", "not an event"),
        (b'{"id": "1", "x": ' + b"[" * 50_000, "nested"),
        (encoded(post()), "not an event"),
        (encoded({"id": "1", "year": 2020, "version": 2}), "version"),
        (encoded({"id": "1", "year": 2021, "month": 2, "day": 29}), "no such day"),
        (encoded({"id": "1", "month": 13}), "'13' is not between 1 and 12"),
        (encoded({"id": "1", "lat": 91}), "lat: '91' is not between"),
        (encoded({"id": "1", "killed": -1}), "killed"),
        (encoded({"id": "1", "killed": "1e999"}), "killed"),
        (encoded({"id": "1", "suicide": 2}), "not 0 or 1"),
        (encoded({"id": "1", "city": ["A"]}), "one value"),
        (encoded({"id": "1" * 201, "year": 2020}), "id is longer"),
        (encoded({"id": "1", "summary": "x" * 200_000}), "text is longer"),
        (encoded({"event_id_cnty": "1", "event_date": "01/02/2020"}), "day or its month"),
    ],
    ids=range(16),
)
def test_poison_is_rejected_and_its_neighbours_are_kept(value, cause):
    good = encoded(EXAMPLES["gtd"].row)
    events, (rejected,) = decode_events([good, value, good])
    assert (len(events), rejected.where, rejected.original) == (2, 1, value)
    assert cause in rejected.reason


CELLS = st.none() | st.integers(-100, 2100) | st.floats(allow_nan=False) | st.text(max_size=4)


@given(st.lists(st.dictionaries(st.sampled_from(sorted(COLUMN_NAMES)), CELLS), max_size=4))
def test_any_row_is_a_valid_event_or_rejected(rows):
    events, rejects = decode_events(list(map(encoded, rows)))
    assert len(events) + len(rejects) == len(rows)
    assert msgspec.json.decode(msgspec.json.encode(events), type=list[Event]) == events


def test_bad_rows_are_reported_with_their_lines_and_can_be_resubmitted(files):
    table = files.table(
        "eventid,iyear,nkill\n1,2001,3\n2,2001,many\n3,2001\n4,2002,\nSource: us,,\n"
    )
    assert table["id"].to_list() == ["1", "4"]
    assert files.bad_lines == [3, 4, 6]
    (many,) = (rejected for rejected in files.bad if rejected.where == 3)
    assert many.reason == "nkill: 'many' is not a number"
    assert decode_events([many.original.replace(b"many", b"9")])[0] == [Event("2", 2001, killed=9)]


def test_one_bad_row_in_a_page_spares_the_others(files):
    page = {"Result": [{"id": 1, "best": 2}, {"id": 2, "best": "many"}, {"other": "thing"}]}
    assert files.events(lines({"id": "0"}, page)) == [Event("0"), Event("1", killed=2)]
    assert files.bad_lines == [2, 2]


def test_a_repeated_id_keeps_the_last_record(files):
    table = files.table("eventid,nkill\n1,1\n2,2\n1,3\n")
    assert table.select("id", "killed").rows() == [("2", 2), ("1", 3)]


def test_ruined_ids_are_replaced_by_stable_distinct_ones(files):
    rows = ["1.97E+11,A", "1.97E+11,A", "197000000000,B", ",C", "1.97001020003E+11,D", "5.0,E"]
    ids = files.table("\n".join(["eventid,city", *rows]))["id"].to_list()
    assert len(set(ids)) == 6
    assert ids[4:] == ["197001020003", "5"]
    assert set(files.table("\n".join(["eventid,city", *reversed(rows)]))["id"]) == set(ids)


@pytest.mark.parametrize(
    ("content", "killed"),
    [
        ('latitude,nkill\n1.5,"1,125"', 1125),
        ("latitude,nkill\n1.5,1.125", 1),
        ("latitude;nkill\n1,5;1.125", 1125),
        ("latitude;nkill\n1,5;1,125", 1),
        ("latitude;nkill\n1.5;1.125", 1),
        ("latitude\tnkill\n1,5\t1\xa0125", 1125),
    ],
)
def test_the_coordinates_show_how_numbers_are_written(files, content, killed):
    assert files.table(content).select("lat", "killed").rows() == [(1.5, killed)]


def test_a_number_that_could_be_either_is_rejected(files):
    assert len(files.table("eventid,nkill\n1,1.125\n2,4")) == 1
    assert "thousands or a fraction" in files.bad[0].reason


@pytest.mark.parametrize(("last", "month"), [("13/02/2020", 2), ("02/13/2020", 1)])
def test_a_later_date_settles_the_order(files, any_chunks, monkeypatch, last, month):
    monkeypatch.setattr(event_reading, "BLOCK_ROWS", 1)
    table = files.table("date,city\n" + "01/02/2020,A\n" * 12 + f"{last},B\n")
    assert table["month"].to_list() == [month] * 12 + [2]


def test_dates_that_nothing_settles_are_refused(files):
    with pytest.raises(InputError, match=r"line 3: the date '01/02/2020'.*YYYY-MM-DD"):
        files.table("date,city\n01/01/2020,A\n01/02/2020,B\n")


def test_a_row_of_hxl_tags_is_not_an_event(files):
    assert len(files.table("id,year,country\n,#date+year,#country+name\n1,2020,Norland\n")) == 1
    assert not files.bad


def test_a_code_is_not_the_name_of_a_country(files):
    assert files.events("eventid,iyear,country\n1,2001,58\n") == [Event("1", 2001)]


def test_slips_of_spelling_do_not_split_a_group(files):
    names = ["RED FRONT", "Red Front", "Red Front", "Red\xa0Front.", "Red Front II"]
    table = files.table("gname\n" + "\n".join(names))
    assert table["group"].to_list() == ["Red Front"] * 4 + ["Red Front II"]


def test_posts_are_not_events(files):
    content = "id,date,text,country\n1,2021-03-14,Hello,Norland\n"
    with pytest.raises(InputError, match="not a table of events"):
        files.table(content)
    ((found,),) = read_any(files.save(content), print)
    assert isinstance(found, Post)


def test_a_legacy_encoding_is_read_when_named_and_never_garbled(files):
    content = "eventid,city\n1,Bogotá\n".encode("cp1252")
    with pytest.raises(InputError, match="--encoding cp1252"):
        files.table(content)
    assert files.table(content, encoding="cp1252")["city"].to_list() == ["Bogotá"]
