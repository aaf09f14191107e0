import subprocess
import sys
from collections import Counter
from datetime import UTC, date, datetime, timedelta

import msgspec
import pytest

from detectors.alerts import Alert
from detectors.classify import Classifier
from detectors.events import Event
from detectors.incidents import Tracker
from detectors.places import Locator
from detectors.screen import Screener
from tocsin.demo_data import history, recording

NOW = datetime(2021, 3, 4, 12, tzinfo=UTC)


def test_the_recording_is_marked_ordered_and_ends_now():
    posts = recording(NOW)
    assert len({post.id for post in posts}) == len(posts) > 200
    assert all(post.source == "invented" and "[invented]" in post.text for post in posts)
    assert [post.created_at for post in posts] == sorted(post.created_at for post in posts)
    assert posts[-1].created_at == NOW


@pytest.mark.parametrize("days", [0, 3])
def test_the_recording_gives_four_attacks_and_a_retracted_hoax(days):
    posts = recording(NOW + timedelta(days=days))
    alerts = Tracker().observe(Screener(Classifier.load(), Locator.load()).screen(posts))
    latest = {alert.incident_id: alert for alert in alerts}.values()
    assert [(alert.place.country, alert.status, alert.killed) for alert in latest] == [
        ("FR", "updated", 6),
        ("TR", "updated", 13),
        ("CA", "retracted", None),
        ("MX", "updated", 3),
        ("MA", "updated", 11),
    ]


def test_the_history_is_valid_invented_and_the_same_each_time():
    events = history(NOW)
    assert events == history(NOW) == msgspec.convert(msgspec.to_builtins(events), list[Event])
    assert len({event.id for event in events}) == len(events) > 2000
    assert all(e.group == "Unknown" or e.group.startswith("Fictional ") for e in events)
    assert min(Counter(e.year for e in events)[year] for year in range(2007, 2021)) > 100
    assert 0 < sum(event.attack_type is None for event in events) < len(events) / 5


def test_the_history_ends_with_a_grave_event():
    last = history(NOW)[-1]
    assert date(last.year, last.month, last.day) == date(2021, 3, 3)
    assert last.killed >= 50


def test_replaying_the_recording_through_the_command_opens_the_same_incidents(tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(recording(NOW)))
    command = [sys.executable, "-m", "tocsin", "replay", str(path)]
    output = subprocess.run(command, capture_output=True, check=True, cwd=tmp_path).stdout
    alerts = msgspec.json.Decoder(Alert).decode_lines(output)
    countries = [alert.place.country for alert in alerts if alert.status == "opened"]
    assert countries == ["FR", "TR", "CA", "MX", "MA"]
