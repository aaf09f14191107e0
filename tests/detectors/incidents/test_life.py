"""What happens to an incident once it is open."""

from itertools import groupby

import msgspec
import pytest

from detectors.incidents import Tracker
from detectors.records import Location
from tests.detectors.incidents.scenes import (
    CHARTRES,
    DAY,
    FRANCE,
    HOUR,
    HOUSTON,
    PARIS,
    PARIS_TEXAS,
    SAINT_DENIS,
    TEXAS,
    at,
    post,
    report,
    reports,
    statuses,
)


def one_incident(detections):
    alerts = Tracker().observe(detections)
    assert len({alert.incident_id for alert in alerts}) == 1
    assert len({alert.id for alert in alerts}) == len(alerts)
    return alerts


def test_more_of_the_same_gives_one_update():
    alerts = one_incident(reports(0, 500, every=0.5))
    assert [alert.changes for alert in alerts] == [[], ["confidence"]]
    assert alerts[1].confidence > alerts[0].confidence


def test_a_toll_needs_two_witnesses():
    tracker = Tracker()
    tracker.observe(reports(0, 2))
    rumour = report(2, toll=(500, None))
    assert (
        tracker.observe([rumour, post(3, f"RT {rumour.post.text}", PARIS, toll=(500, None))]) == []
    )
    assert tracker.observe([report(4, toll=(12, 30))]) == []
    (alert,) = tracker.observe([report(5, toll=(12, None))])
    assert (alert.killed, alert.wounded) == (12, None)
    assert (alert.severity, alert.grade, alert.changes) == ("severe", 2, ["toll", "severity"])
    assert alert.headline.endswith("; 12 killed")


def test_a_creeping_toll_gives_few_alerts_and_the_closing_has_the_last_figure():
    tracker = Tracker()
    alerts = tracker.observe([report(n, toll=(min(20 + n // 4, 40), None)) for n in range(100)])
    assert len(alerts) <= 6
    assert tracker.advance(at(DAY))[0].killed == 40


def test_a_toll_is_corrected_downwards():
    alerts = one_incident(reports(0, 5, toll=(15, None)) + reports(30, 20, toll=(9, None)))
    assert (alerts[0].killed, alerts[-1].killed) == (15, 9)


def dead_in(alerts):
    return [killed for killed, _ in groupby(alert.killed for alert in alerts) if killed]


def tolls(first, counts, every=1, **options):
    return [report(first + n * every, toll=(c, None), **options) for n, c in enumerate(counts)]


@pytest.mark.parametrize("later", [HOUR, 7 * HOUR])
def test_posts_about_one_victim_do_not_lower_the_toll(later):
    alerts = one_incident(tolls(0, [4] * 10) + tolls(later, [1] * 60, every=10))
    assert dead_in(alerts) == [4]
    assert {alert.severity for alert in alerts} == {"serious"}


def test_a_part_of_the_toll_that_is_retold_later_does_not_lower_it():
    assert dead_in(one_incident(tolls(0, [30] * 10) + tolls(7 * HOUR, [8] * 30))) == [30]


@pytest.mark.parametrize("every", [0.2, 20])
def test_a_rumour_that_a_minority_repeats_does_not_win(every):
    assert dead_in(one_incident(tolls(0, [4, 4, 4, 25, 25, 4] * 30, every))) == [4]


def test_a_correction_is_not_undone_by_stale_posts():
    talk = tolls(0, [15] * 8) + tolls(HOUR, [9] * 10) + tolls(2 * HOUR, [15, 15, 9] * 20, 10)
    assert dead_in(one_incident(talk)) == [15, 9]


def test_two_versions_of_a_toll_do_not_take_turns():
    said = dead_in(one_incident(tolls(0, ([6] * 7 + [4] * 7) * 6, every=10)))
    assert said == [6, 4, 6]


def test_a_stated_revision_gets_through_however_late_and_deep():
    revised = tolls(7 * HOUR, [1, 1], says="shooting toll revised")
    assert dead_in(one_incident(tolls(0, [20] * 30) + revised)) == [20, 1]


def test_a_climbing_toll_is_followed_though_no_two_agree():
    alerts = one_incident(tolls(0, [2, 2, 9, 14, 20, 31, 45, 60, 80], every=10))
    assert 14 <= alerts[-1].killed <= 45


def test_the_place_sharpens_from_country_to_city():
    alerts = one_incident(reports(0, 3, FRANCE) + reports(3, 2, PARIS) + reports(5, 20, FRANCE))
    assert (alerts[0].place, alerts[1].place, alerts[-1].place) == (FRANCE, PARIS, PARIS)
    assert "place" in alerts[1].changes


def test_a_first_guess_in_a_province_gives_way():
    alerts = one_incident([*reports(0, 3, TEXAS), report(3, HOUSTON), *reports(4, 5, PARIS_TEXAS)])
    assert (alerts[0].place, alerts[-1].place) == (TEXAS, PARIS_TEXAS)


def test_the_place_follows_most_reports():
    assert one_incident(reports(0, 2) + reports(2, 12, SAINT_DENIS))[-1].place == SAINT_DENIS


def test_a_namesake_is_read_from_the_other_posts():
    bare = reports(2, 20, PARIS, namesakes=[PARIS_TEXAS])
    alerts = one_incident(reports(0, 2, PARIS_TEXAS, also=[TEXAS]) + bare)
    assert alerts[-1].place == PARIS_TEXAS


def test_an_incident_at_the_wrong_namesake_moves():
    bare = reports(0, 3, PARIS, namesakes=[PARIS_TEXAS])
    alerts = one_incident(bare + reports(3, 4, PARIS_TEXAS, also=[TEXAS]))
    assert (alerts[0].place, alerts[-1].place) == (PARIS, PARIS_TEXAS)


def test_a_town_near_the_city_first_named_takes_over():
    alerts = one_incident(reports(0, 2) + reports(2, 8, CHARTRES, also=[PARIS]))
    assert alerts[-1].place == CHARTRES


def test_nearby_incidents_merge_once_reports_name_them_together():
    tracker = Tracker()
    elder, younger = tracker.observe(reports(0, 2) + reports(2, 4, CHARTRES))
    alerts = tracker.observe(reports(6, 5, CHARTRES, also=[PARIS]))
    assert (alerts[0].status, alerts[0].incident_id) == ("merged", younger.incident_id)
    assert alerts[0].merged_into == elder.incident_id
    later = tracker.observe(reports(12, 20, PARIS) + reports(32, 20, CHARTRES))
    assert {a.incident_id for a in later + tracker.advance(at(DAY))} == {elder.incident_id}


def test_denials_dispute_and_then_retract():
    tracker = Tracker()
    alerts = tracker.observe(reports(0, 3) + reports(10, 5, says="false alarm", score=0.1))
    assert statuses(alerts) == ["opened", "disputed", "retracted"]
    assert alerts[0].confidence > alerts[1].confidence > alerts[2].confidence
    assert "retracted" in alerts[2].headline
    assert any("false alarm" in evidence.text for evidence in alerts[2].evidence)
    assert tracker.observe(reports(20, 5)) + tracker.advance(at(DAY)) == []


def test_a_denial_that_quotes_the_claim_is_not_its_copy():
    claims = reports(0, 2)
    denials = [post(5, f"Hoax: {claim.post.text}", PARIS) for claim in claims]
    assert statuses(one_incident(claims + denials)) == ["opened", "disputed"]


def test_a_few_deniers_do_not_shake_a_well_attested_incident():
    talk = [report(n / 2, says="hoax" if n % 15 == 14 else "shooting") for n in range(200)]
    assert set(statuses(one_incident(talk))) == {"opened", "updated"}


def test_overwhelming_reports_lift_a_retraction():
    alerts = one_incident(reports(0, 2) + reports(3, 3, says="hoax") + reports(10, 40, every=0.2))
    assert statuses(alerts) == ["opened", "disputed", "retracted", "updated"]


def test_an_explosion_that_proves_an_accident_is_disputed():
    blasts = reports(0, 2, says="breaking: explosion")
    alerts = one_incident(blasts + reports(5, 10, says="gas leak", score=0.1))
    assert statuses(alerts) == ["opened", "disputed"]
    assert "accident" in alerts[1].reason


def test_a_quiet_incident_closes_once():
    tracker = Tracker()
    tracker.observe(reports(0, 2))
    assert tracker.advance(at(7 * HOUR)) == []
    (alert,) = tracker.advance(at(3 * DAY))
    assert (alert.status, alert.time, alert.place) == ("closed", at(1 + 8 * HOUR), PARIS)
    assert tracker.advance(at(0)) + tracker.advance(at(4 * DAY)) == []


def test_alerts_hold_no_author_and_no_text_from_x():
    posts = [
        report(n, says="breaking: secret", author=f"hash{n}", source="x", url="https://example.org")
        for n in range(12)
    ]
    tracker = Tracker()
    alerts = tracker.observe(posts)
    assert alerts[0].evidence[0].url == "https://example.org"
    assert b"secret" not in msgspec.json.encode(alerts)
    assert b"hash" not in msgspec.json.encode(alerts)


def test_a_hashtag_brings_a_toll_from_posts_with_no_place():
    tagged = reports(0, 3, says="#MarketGunman shooting")
    tolls = [unplaced(minute, "#marketgunman shooting", toll=(7, None)) for minute in (3, 4)]
    assert Tracker().observe(tolls) == []
    assert one_incident(tagged + tolls)[-1].killed == 7


def test_a_hashtag_keeps_a_misread_place_from_opening():
    says = "#MarketGunman breaking shooting"
    places = [PARIS] * 4 + [PARIS, HOUSTON] * 10
    one_incident([report(minute, place, says) for minute, place in enumerate(places)])


def unplaced(minute, says, **options):
    detection = report(minute, says=says, **options)
    detection.location = Location([], None)
    return detection


@pytest.mark.parametrize("minute", [0, 2])
def test_a_report_that_names_only_the_school_bears_out_one_that_names_the_town(minute):
    says = "breaking: shooting at Maple Grove College"
    pair = sorted([unplaced(minute, says), report(1, says=says)], key=lambda d: d.post.created_at)
    assert one_incident(pair)[0].place == PARIS
    other = unplaced(minute, "breaking: shooting at Elm Park College")
    assert Tracker().observe([other, report(1, says=says)]) == []


def test_one_misread_place_does_not_draw_a_big_storys_unplaced_reports():
    says = "breaking: shooting at Maple Grove College"
    rest = [unplaced(11 + n / 10, says) for n in range(50)]
    one_incident([*reports(0, 100, every=0.1, says=says), report(10.5, HOUSTON, says), *rest])
