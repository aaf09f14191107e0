import sqlite3

import pytest

from benchmarks.invented import START
from detectors.alerts import Alert, Evidence
from detectors.errors import InputError
from detectors.events import Event, GradedEvent
from stream.store import Store


def alert(id, **fields):
    return Alert(id=id, kind="incident", time=START, headline="Invented", reason="", **fields)


def test_a_repeated_alert_is_kept_once_but_an_exercise_is_no_repeat():
    store = Store(":memory:")
    store.add_alerts([alert("a"), alert("a"), alert("a", exercise=True)])
    assert [found.exercise for _, found in store.alerts_after(0)] == [False, True]


def test_a_withdrawn_post_leaves_no_trace_in_the_files(tmp_path):
    store = Store(tmp_path / "store.db")
    cited = [Evidence("1", START, 1, "words to forget"), Evidence("2", START, 1, "words to keep")]
    store.add_alerts([alert("a", incident_id="i", evidence=cited)])
    store.add_alerts([alert("b", incident_id="i", withdrawn=["1"])])
    assert [post.text for post in store.timeline("i")[0].evidence] == [None, "words to keep"]
    assert not any(b"to forget" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_corrected_event_replaces_the_old_one():
    store = Store(":memory:")
    for killed in (3, 4):
        store.put_events([GradedEvent(Event("e", killed=killed), 3, 0.5, [])])
    assert store.event_lines() == b'{"id":"e","killed":4}'


def test_a_newer_format_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "store.db").execute("PRAGMA user_version=99")
    with pytest.raises(InputError, match="newer Tocsin"):
        Store(tmp_path / "store.db")
