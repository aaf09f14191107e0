from datetime import UTC, datetime, timedelta

import pytest

from detectors.errors import InputError
from stream.settings import load_settings
from stream.sinks.filter import Selection, parse_filter, parse_since
from tests.stream.sinks.invented import LIMA, NOON, SECRET, incident, notice, update


@pytest.mark.parametrize(
    ("conditions", "alert", "expected"),
    [
        ({}, incident(), True),
        ({}, incident(exercise=True), False),
        ({"exercise": "include"}, incident(exercise=True), True),
        ({"exercise": "only"}, incident(), False),
        ({"kind": "Event, incident"}, incident(), True),
        ({"kind": "event"}, incident(), False),
        ({"severity": "Severe"}, incident(), True),
        ({"severity": "extreme"}, incident(), False),
        ({"severity": "minor"}, notice("link"), False),
        ({"confidence": "0.8"}, incident(), True),
        ({"confidence": "0.81"}, incident(), False),
        ({"confidence": "0.9"}, notice("event"), True),
        ({"country": "pe, fr"}, incident(), True),
        ({"country": "PE"}, incident(), False),
        ({"country": "FR"}, notice("risk"), False),
        ({"near": "48.86, 2.35, 400"}, incident(), True),  # Paris is 392 km from Lyon.
        ({"near": "48.86,2.35,380"}, incident(), False),
        ({"country": "FR", "severity": "extreme"}, notice("source"), True),
        ({"kind": "incident"}, notice("source"), False),
    ],
)
def test_conditions(conditions, alert, expected):
    assert parse_filter(conditions).matches(alert) is expected


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("severity", "high", "'extreme'"),
        ("confidence", "80", "less than or equal to 1"),
        ("country", "France", "two-letter"),
        ("near", "45,4", "latitude, longitude and kilometres"),
        ("near", "95,4,10", "90"),
        ("near", "nan,4,10", "near"),
        ("contry", "FR", "contry"),
    ],
)
def test_a_bad_condition_is_explained(name, value, advice):
    with pytest.raises(InputError, match=advice):
        parse_filter({name: value})


def test_an_incident_is_followed_from_its_first_match():
    selection = Selection(parse_filter({"country": "FR", "severity": "severe"}))
    story = [incident(1, severity="minor"), update(2), update(3, place=LIMA, severity="minor")]
    assert [selection.takes(alert) for alert in story] == [False, True, True]


def test_since_takes_times_and_ages():
    assert parse_since("2026-03-01T13:00+01:00") == parse_since("2026-03-01 12:00") == NOON
    assert (datetime.now(UTC) - parse_since("2H")) // timedelta(hours=1) in (1, 2)
    with pytest.raises(InputError, match="90m"):
        parse_since("yesterday")


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("", "either"),
        ('webhook = "https://a.example/HIDDEN"', "go together"),
        (f'webhook = "ftp://a.example/HIDDEN"\nsecret = "{SECRET}"', "http"),
        (f'webhook = "http://a.example:HIDDEN/"\nsecret = "{SECRET}"', "http"),
        ('webhook = "https://a.example/"\nsecret = "HIDDEN"', "openssl"),
        ('webhook = "https://a.example/"\nsecret = "HIDDENé"', "openssl"),
        ('notify = "slack://HIDDEN"\nseverety = "minor"', "severety"),
    ],
)
def test_a_bad_subscription_is_explained_without_its_secrets(tmp_path, lines, advice):
    (tmp_path / "t.toml").write_text(f'[[subscriptions]]\nname = "desk"\n{lines}', "utf-8")
    with pytest.raises(InputError, match=advice) as refusal:
        load_settings(tmp_path / "t.toml")
    assert "HIDDEN" not in str(refusal.value)
