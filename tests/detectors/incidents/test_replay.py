"""The same posts give the same alerts, however they are delivered."""

import random
import zlib
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from detectors.errors import InputError
from detectors.incidents import Tracker, atlas, desk, ledger, seen, tracker
from detectors.records import Place
from tests.detectors.incidents import scenes
from tests.detectors.incidents.scenes import DAY, PARIS, at, opened, report, reports, statuses

PLACES = [place for place in vars(scenes).values() if isinstance(place, Place)]
SAYINGS = ["breaking: shooting"] * 6 + ["blast", "hoax", "yesterday", "gas leak", "pray"]
SAYINGS += ["breaking: suspect held", "shooting toll revised"]
YEAR = 365 * DAY
seeds = st.integers(0, 10**6)


def stream(seed):
    """Bursts, lulls, stragglers and talk of every kind, in a few places."""
    chance, minute, detections = random.Random(seed), 0, []
    places = chance.sample(PLACES, chance.randint(1, 5))
    for _ in range(120):
        minute += chance.choices((1, 20, 200, 600, 3 * DAY, 20 * DAY), (150, 20, 5, 4, 1, 1))[0]
        detection = report(
            minute - chance.choice((0, 0, 0, 25)),
            chance.choice(places),
            chance.choice(SAYINGS) + chance.choice(("", "", " #tagged", " at Maple Grove")),
            also=chance.sample(places, chance.choice((0, 0, 1))),
            namesakes=chance.sample(PLACES, chance.choice((0, 0, 1))),
            toll=(chance.choice((None, 2, 15)), None),
        )
        if chance.random() < 0.1:
            detection.location.place = None
        detections.append(detection)
    return detections


def by_incident(alerts):
    return sorted(alerts, key=lambda alert: alert.incident_id)


def unbroken(detections):
    whole = Tracker()
    return whole.observe(detections) + whole.advance(at(YEAR))


@given(seeds)
def test_alerts_do_not_depend_on_batches_or_on_advancing(seed):
    detections, stepped, alerts = stream(seed), Tracker(), []
    for detection in detections:
        alerts += stepped.advance(detection.post.created_at) + stepped.observe([detection])
    assert by_incident(alerts + stepped.advance(at(YEAR))) == by_incident(unbroken(detections))


@given(seeds)
def test_restoring_and_redelivering_change_nothing(seed):
    detections, broken, alerts = stream(seed), Tracker(), []
    for start in range(0, len(detections), 7):
        alerts += broken.observe(detections[max(0, start - 20) : start + 7])
        broken = Tracker.restore(broken.snapshot())
    assert alerts + broken.advance(at(YEAR)) == unbroken(detections)


@given(seeds)
def test_every_incident_has_a_well_formed_timeline(seed):
    alerts = unbroken(stream(seed))
    assert len({alert.id for alert in alerts}) == len(alerts)
    for incident_id in {alert.incident_id for alert in alerts}:
        timeline = [alert for alert in alerts if alert.incident_id == incident_id]
        first, *middle, last = statuses(timeline)
        assert first == "opened"
        assert set(middle) <= {"updated", "disputed", "retracted"}
        assert last in ("closed", "merged", "retracted")
        assert [a.time for a in timeline] == sorted(a.time for a in timeline)
        assert all(a.place and a.evidence and a.first_seen <= a.time for a in timeline)
        assert timeline[0].witnesses >= 2


def test_an_incidents_id_survives_reordering_and_other_post_ids():
    ids = {
        Tracker().observe([report(minute) for minute in order])[0].incident_id
        for order in ((1, 2, 3), (3, 2, 1), (2, 3, 1))
    }
    assert len(ids) == 1


@pytest.mark.parametrize("year", [1, 1970, 2001, 2032, 9999])
def test_one_absurd_date_changes_nothing(year):
    detections, odd = reports(0, 12), report(3.5)
    odd.post = replace(odd.post, created_at=datetime(year, 1, 2, tzinfo=UTC))
    assert Tracker().observe([*detections[:4], odd, *detections[4:]]) == Tracker().observe(
        detections
    )


@pytest.mark.parametrize("minute", [5 * 60, DAY, 10 * DAY, -DAY / 2])
def test_one_post_dated_hours_or_days_out_changes_nothing(minute):
    detections = reports(0, 12)
    mixed = [*detections[:4], report(minute), *detections[4:]]
    assert Tracker().observe(mixed) == Tracker().observe(detections)


def test_a_stream_can_restart_years_earlier():
    running = Tracker()
    (later,) = running.observe(reports(0, 2))
    running.advance(at(2))
    (earlier,) = running.observe(reports(-5 * YEAR, 2))
    assert earlier.incident_id != later.incident_id
    alerts = running.advance(at(-5 * YEAR + 2)) + running.advance(at(-5 * YEAR + DAY))
    assert statuses(alerts) == ["closed", "closed"]


def test_state_stops_growing(monkeypatch):
    monkeypatch.setattr(atlas, "MAX_BYTES", 20_000)
    monkeypatch.setattr(tracker, "TRIM_EVERY", 10)
    monkeypatch.setattr(desk, "MAX_OPEN", 10)
    monkeypatch.setattr(ledger, "MAX_ENTRIES", 20)
    monkeypatch.setattr(seen, "GENERATION", 50)
    running, sizes = Tracker(), []
    for n in range(600):
        place = replace(PARIS, name=f"Town {n}", country=f"C{n}", lat=n // 100, lon=n % 100)
        running.observe(reports(n / 10, 2, place))
        if n % 200 == 199:
            sizes.append(len(running.snapshot()))
    assert sizes[-1] < 1.1 * sizes[0]
    assert opened(running.observe(reports(61, 12, PARIS))) == [PARIS]


def test_a_newer_or_damaged_snapshot_is_refused():
    with pytest.raises(InputError, match="newer Tocsin"):
        Tracker.restore(zlib.compress(b'{"version": 99, "stories": "anything"}'))
    with pytest.raises(InputError, match="damaged"):
        Tracker.restore(Tracker().snapshot()[:-5])
