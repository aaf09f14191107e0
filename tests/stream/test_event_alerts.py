from datetime import UTC, datetime

import pytest

from detectors.events import Event, GradedEvent
from detectors.records import Place
from stream.event_alerts import event_alert, is_news

NOW = datetime(2020, 3, 10, 22, tzinfo=UTC)


def graded(*date, grade=1, **fields):
    return GradedEvent(Event("e1", *date, **fields), grade, 9.0, ["120 killed", "in a capital"])


@pytest.mark.parametrize(
    ("event", "news"),
    [
        (graded(2020, 3, 9), True),
        (graded(2020, 3, 9, grade=2), True),
        (graded(2020, 3, 9, grade=3), False),
        (graded(2020, 3, 11), True),  # Already the 11th further east.
        (graded(2020, 2, 31), True),
        (graded(2020, 3), True),
        (graded(2020, 2, 1), False),
        (graded(2021, 3, 9), False),
        (graded(2020), False),
        (graded(), False),
    ],
)
def test_only_a_grave_and_recent_event_is_news(event, news):
    assert is_news(event, NOW) == news


def test_the_alert_says_what_where_and_why():
    place = Place("Mwitu", "KE", 0, 37)
    fields = {"city": "Mwitu", "country": "Kenya", "attack_type": "Bombing", "group": "Unknown"}
    alert = event_alert(graded(2020, 3, 9, killed=120, wounded=0, **fields), place)
    assert alert.headline == "Bombing in Mwitu, Kenya, 9 March 2020: 120 killed"
    assert "120 killed; in a capital" in alert.reason
    assert (alert.severity, alert.place, alert.exercise) == ("extreme", place, False)
    assert alert.time == datetime(2020, 3, 9, tzinfo=UTC)
    assert "group" not in alert.details


def test_a_corrected_record_repeats_its_id_and_a_replay_is_an_exercise():
    first = event_alert(graded(2020, 3, 9, killed=100), None)
    second = event_alert(graded(2020, 3, 8, city="Unknown", exercise="drill"), None)
    assert (second.id, second.exercise) == (first.id, True)
    assert second.headline == "Attack in an unknown place, 8 March 2020"
