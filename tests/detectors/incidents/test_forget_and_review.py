"""Deleted posts and analysts' verdicts."""

import zlib

import pytest

from detectors.incidents import Tracker
from tests.detectors.incidents.scenes import DAY, HOUR, at, report, reports, statuses


def with_incident():
    tracker = Tracker()
    (alert,) = tracker.observe([report(0, says="breaking: regretted", id="a"), report(1, id="b")])
    return tracker, alert


def holds(tracker, word):
    return word in zlib.decompress(tracker.snapshot())


def test_a_cited_post_is_withdrawn_once_and_its_text_is_gone():
    tracker, first = with_incident()
    assert holds(tracker, b"regretted")
    (alert,) = tracker.forget(["unknown", "a"])
    assert (alert.incident_id, alert.status) == (first.incident_id, "updated")
    assert (alert.withdrawn, alert.changes) == (["a"], ["evidence"])
    assert [evidence.text is None for evidence in alert.evidence] == [True, False]
    assert not holds(tracker, b"regretted")
    tracker.observe(reports(2, 20))
    assert tracker.forget(["a"]) == []


def test_a_post_deleted_before_it_was_cited_is_no_witness():
    tracker = Tracker()
    tracker.observe([report(0, says="breaking: regretted", id="a")])
    assert tracker.forget(["a"]) == []
    assert not holds(tracker, b"regretted")
    assert tracker.observe([report(1)]) == []


def test_a_post_is_withdrawn_weeks_after_its_incident_closed():
    tracker, _ = with_incident()
    tracker.advance(at(25 * DAY))
    tracker = Tracker.restore(tracker.snapshot())
    assert statuses(tracker.forget(["a"])) == ["closed"]
    tracker.advance(at(40 * DAY))
    assert tracker.forget(["b"]) == []


def test_a_confirmation_is_idempotent_and_outlasts_denials():
    tracker, first = with_incident()
    (alert,) = tracker.review(first, "confirmed")
    assert (alert.verification, alert.confidence, alert.changes) == ("confirmed", 1, ["review"])
    assert alert.headline.startswith("Confirmed: shooting")
    assert tracker.review(first, "confirmed") + tracker.review(alert, "confirmed") == []
    assert tracker.observe(reports(5, 9, says="hoax")) == []
    assert tracker.advance(at(DAY))[0].verification == "confirmed"


@pytest.mark.parametrize("held", [True, False])
def test_a_dismissed_incident_stays_silent(held):
    tracker, first = with_incident()
    tracker = tracker if held else Tracker()
    (alert,) = tracker.review(first, "dismissed")
    assert (alert.status, alert.verification) == ("retracted", "dismissed")
    assert alert.incident_id == first.incident_id
    assert tracker.observe(reports(2, 200, every=4, toll=(20, None))) == []
    assert tracker.advance(at(5 * DAY)) == []


def test_a_dismissal_can_be_undone():
    tracker, first = with_incident()
    (dismissed,) = tracker.review(first, "dismissed")
    assert statuses(tracker.review(dismissed, "confirmed")) == ["updated"]
    assert tracker.observe(reports(2, 2, toll=(20, None)))[0].killed == 20


def test_confirming_an_ended_incident_does_not_reopen_it():
    tracker, first = with_incident()
    tracker.advance(at(12 * HOUR))
    assert statuses(tracker.review(first, "confirmed")) == ["closed"]


def test_a_review_does_not_bring_back_deleted_text():
    tracker, first = with_incident()
    tracker.forget(["a"])
    assert tracker.review(first, "confirmed")[0].evidence[0].text is None
    assert not holds(tracker, b"regretted")
