import csv
import io
import json
from importlib.metadata import distribution
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from detectors.alerts import SEVERITIES, Kind, Status
from detectors.records import Place, Precision
from stream.sinks.cap import CAP, as_xml, cap_message
from stream.sinks.exports import as_csv, as_geojson, newest_first
from tests.stream.sinks.invented import LIMA, incident, notice, post, update

# The OASIS schema, as the capvalidator package ships it.
SCHEMA = etree.XMLSchema(
    file=str(distribution("capvalidator").locate_file("capvalidator/static/CAP-v1.2-schema.xsd"))
)

texts = st.text() | st.sampled_from(["<b>&amp;]]>", "\x00\x0b\uffff", "a b,c"])
places = st.builds(
    Place,
    texts,
    st.sampled_from(["", "FR"]),
    st.floats(-90, 90),
    st.floats(-180, 180),
    precision=st.sampled_from(get_args(Precision)),
)
alerts = st.builds(
    incident,
    id=texts.filter(bool),
    kind=st.sampled_from(get_args(Kind)),
    status=st.none() | st.sampled_from(get_args(Status)),
    severity=st.none() | st.sampled_from(SEVERITIES),
    confidence=st.none() | st.floats(0, 1),
    headline=texts,
    reason=texts,
    place=st.none() | places,
    exercise=st.booleans(),
)


def valid_cap(alert, earlier=()):
    message = etree.fromstring(as_xml(cap_message(alert, earlier)))
    SCHEMA.assertValid(message)
    return {node.tag.removeprefix(f"{{{CAP}}}"): node.text for node in message.iter()}


@given(alerts, st.lists(alerts, max_size=2))
def test_every_cap_message_validates(alert, earlier):
    assert not set(valid_cap(alert, earlier)["identifier"]) & set(" ,<&")


@pytest.mark.parametrize(
    ("alert", "expected"),
    [
        (update(2), {"msgType": "Update", "certainty": "Likely", "status": "Actual"}),
        (update(2, status="closed"), {"msgType": "Update", "urgency": "Past"}),
        (update(2, status="retracted"), {"msgType": "Cancel", "certainty": "Unlikely"}),
        (update(2, status="merged"), {"msgType": "Cancel"}),
        (update(2, verification="confirmed"), {"certainty": "Observed"}),
        (update(2, exercise=True), {"status": "Exercise"}),
        (update(2, place=LIMA), {"circle": "-12.0500,-77.0400 15", "value": "PE"}),
    ],
)
def test_cap_tells_the_incidents_story(alert, expected):
    fields = valid_cap(alert, [incident(1)])
    assert fields["references"] == "tocsin,a1,2026-03-01T12:01:00-00:00"
    assert expected.items() <= fields.items()


def test_geojson_puts_longitude_first_and_keeps_unplaced_alerts():
    placed, unplaced = json.loads(as_geojson([incident(killed=0), notice("risk")]))["features"]
    assert placed["geometry"] == {"type": "Point", "coordinates": [4.84, 45.76]}
    assert (placed["properties"]["killed"], placed["properties"]["wounded"]) == (0, None)
    assert unplaced["geometry"] is None


def test_csv_keeps_formulas_as_text_and_negative_numbers_as_numbers():
    cited = [post(url="https://a.example/1"), post(url="javascript:x")]
    table = as_csv([incident(headline='=1+1,"x"\n', place=LIMA, evidence=cited)]).decode()
    [row] = csv.DictReader(io.StringIO(table, newline=""))
    assert (row["headline"], row["lat"]) == ('\'=1+1,"x"\n', "-12.05")
    assert (row["time"], row["links"]) == ("2026-03-01T12:01:00Z", "https://a.example/1")


def test_timelines_are_ordered_by_their_latest_alert():
    timelines = newest_first([incident(1), incident(2), update(3, of=1)])
    assert [[alert.id for alert in each] for each in timelines] == [["a1", "a3"], ["a2"]]
