"""The main job through the commands, as a user runs it."""

import json
import subprocess
import sys
import urllib.error
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
import pytest

from benchmarks import invented
from benchmarks.service import Service, wait_for
from detectors.events import Event
from detectors.records import Post
from stream.store import Store
from tests.programs import need
from tests.tocsin.running import tocsin

EXAMPLE_CONSUMER = Path(__file__).parents[2] / "docs" / "examples" / "consumer.py"


def lines(*words, **options):
    return [json.loads(line) for line in tocsin(*words, **options).stdout.splitlines()]


def encoded(records):
    return msgspec.json.Encoder().encode_lines(records)


def stored(daemon):
    with closing(Store(daemon.store_path)) as store:
        return [json.loads(line) for line in store.event_lines().splitlines()]


def alerts_of(daemon):
    with closing(Store(daemon.store_path)) as store:
        return [alert for _, alert in store.alerts_after(0)]


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("invented") / "posts.jsonl"
    path.write_bytes(encoded(invented.recording(attacks=3, chatter=600)))
    return path


@pytest.fixture(scope="module")
def replayed(recording):
    return lines("replay", recording, cwd=recording.parent)


@pytest.fixture
def daemon(tmp_path):
    with Service(tmp_path, "run") as running:
        yield running


def test_a_replay_opens_and_closes_one_incident_an_attack_and_leaves_nothing(replayed, recording):
    for status in ("opened", "closed"):
        places = [alert["place"]["name"] for alert in replayed if alert["status"] == status]
        assert places == invented.CITIES[:3]
    assert all(alert["exercise"] and alert["evidence"] for alert in replayed)
    assert list(recording.parent.iterdir()) == [recording]


def test_the_speed_of_a_replay_changes_no_alert(replayed, recording):
    assert lines("replay", "-", "--speed", 100_000, input=recording.read_text()) == replayed


def test_a_plain_kafka_consumer_sees_the_same_incidents(
    replayed, recording, broker, prefix, tmp_path
):
    def consumed():
        topic = ["-b", broker, "-t", f"{prefix}.alerts"]
        read = subprocess.check_output([need("kcat"), "-C", "-e", "-q", "-J", *topic])
        records = [json.loads(line) for line in read.splitlines()]
        return len(records) >= len(replayed) and records

    tocsin("replay", recording, "--broker", broker)
    with Service(tmp_path, "run", "--broker", f"kafka://{broker}"):
        records = wait_for(consumed, pause=0.5)
    alerts = [json.loads(record["payload"]) for record in records]
    assert {a["id"]: a for a in alerts} == {a["id"]: a for a in replayed}
    headers = dict(zip(records[0]["headers"][::2], records[0]["headers"][1::2], strict=True))
    assert (headers["ce_id"], headers["ce_type"]) == (alerts[0]["id"], "tocsin.alert.incident")
    assert records[0]["key"] == alerts[0]["incident_id"]

    example = [sys.executable, EXAMPLE_CONSUMER, broker, f"{prefix}.alerts"]
    with subprocess.Popen(example, stdout=subprocess.PIPE, encoding="utf-8") as consumer:
        first = consumer.stdout.readline()
        consumer.kill()
    assert first == f"EXERCISE {alerts[0]['headline']}\n"


def test_a_replay_to_the_daemon_is_an_exercise_unless_sent_live(daemon, replayed, recording):
    for _ in range(2):  # The second time is a repeat, and raises nothing.
        tocsin("replay", recording, "--url", daemon.url)
    assert json.loads(msgspec.json.encode(alerts_of(daemon))) == replayed
    tocsin("replay", recording, "--url", daemon.url, "--live")
    assert sum(not alert.exercise for alert in alerts_of(daemon)) == len(replayed)
    assert daemon.metric("tocsin_alerts_total", kind="incident") == 2 * len(replayed)


@pytest.mark.parametrize("form", [encoded, msgspec.json.encode])
def test_http_takes_lines_or_an_array_and_keeps_no_author(daemon, form):
    posts = invented.attack("Lahore")
    for post in posts:
        post.author = f"invented-handle-{post.id}"
    assert json.loads(daemon.request("/api/posts", form(posts)))["accepted"] == 10
    assert alerts_of(daemon)[0].place.name == "Lahore"
    assert not any(b"invented-handle" in f.read_bytes() for f in daemon.store_path.parent.iterdir())


def test_a_deleted_post_leaves_the_store(daemon):
    first, *_ = posts = invented.attack("Lahore")
    daemon.request("/api/posts", encoded(posts))
    assert alerts_of(daemon)[0].evidence[0].text == first.text
    daemon.request("/api/posts", encoded([Post(first.id, "", posts[-1].created_at, deleted=True)]))
    files = daemon.store_path.parent.iterdir()
    assert not any(first.text.encode() in file.read_bytes() for file in files)


def test_one_absurd_date_closes_no_incident(daemon):
    far = Post("far", "lunch", invented.START + timedelta(days=400))
    for posts in (invented.attack("Lahore"), [far]):
        daemon.request("/api/posts", encoded(posts))
    assert "closed" not in {alert.status for alert in alerts_of(daemon)}


def test_events_are_geocoded_and_a_correction_replaces_the_record(daemon):
    row = {"eventid": 1, "iyear": 2001, "country_txt": "Kenya", "city": "Mombasa", "nkill": 1}
    nowhere = row | {"eventid": 2, "city": "Zzyzzq"}
    daemon.request("/api/events", encoded([row, nowhere, row | {"nkill": 2}]))
    placed, unplaced = stored(daemon)
    assert (placed["killed"], round(placed["lat"]), round(placed["lon"])) == (2, -4, 40)
    assert "lat" not in unplaced


@pytest.mark.parametrize(("history", "at_once"), [(0, {"today", "earlier"}), (200, {"today"})])
def test_a_grave_event_alerts_at_once_but_a_load_does_not_flood(daemon, history, at_once):
    days = {"today": datetime.now(UTC), "earlier": datetime.now(UTC) - timedelta(days=20)}
    grave = [Event(id, d.year, d.month, d.day, killed=120) for id, d in days.items()]
    daemon.request("/api/events", encoded(invented.events(history) + grave))
    assert {alert.details["event_id"] for alert in alerts_of(daemon)} == at_once


def test_a_dead_letter_is_listed_fixed_and_resubmitted(daemon, tmp_path):
    with pytest.raises(urllib.error.HTTPError, match="400"):
        daemon.request("/api/events", b'{"id": "e", "killed": "\xff"}')
    (letter,) = lines("dead-letters", cwd=daemon.folder)
    refused = tocsin("dead-letters", "--resubmit", "--url", daemon.url, check=False)
    assert refused.returncode == 1 and "still cannot be read" in refused.stderr
    (tmp_path / "fixed.json").write_text('{"id": "e", "killed": 3}')
    tocsin("dead-letters", letter["id"], "--fixed", tmp_path / "fixed.json", "--url", daemon.url)
    assert stored(daemon) == [{"id": "e", "killed": 3}]
    assert lines("dead-letters", "--url", daemon.url) == []


def test_a_bad_line_of_a_replay_reaches_the_dead_letters(recording, broker, prefix):
    done = tocsin("replay", "-", "--broker", broker, input=recording.read_text() + "{cut\n")
    assert "line 631" in done.stderr
    assert tocsin("dead-letters", "--original", "--broker", broker).stdout == "{cut\n"


def test_a_data_directory_has_one_owner(daemon):
    second = tocsin("run", "--port", 0, cwd=daemon.folder, check=False)
    assert second.returncode == 1 and "Another Tocsin is using" in second.stderr


def test_logs_are_json_and_a_signal_stops_it_cleanly(daemon):
    assert daemon.stop() == 0
    events = [json.loads(line)["event"] for line in daemon.log.read_text().splitlines()]
    assert (events[0], events[-1]) == ("running", "stopped")


def test_the_demo_shows_each_kind_of_alert_and_ignores_the_settings(tmp_path):
    (tmp_path / "tocsin.toml").write_text("not even TOML")
    alerts = lines("demo", "--seconds", 0, cwd=tmp_path)
    assert {alert["kind"] for alert in alerts} == {"incident", "event", "link", "risk"}
    assert all(alert["exercise"] for alert in alerts)
    assert [file.name for file in tmp_path.iterdir()] == ["tocsin.toml"]


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "tocsin", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert not {"aiohttp", "faust", "numpy", "polars", "pydantic", "sklearn"} & set(imports)
