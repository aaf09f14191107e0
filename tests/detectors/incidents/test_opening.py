"""What opens an incident, and what must not."""

import pytest

from detectors.incidents import Tracker
from tests.detectors.incidents.scenes import (
    DAY,
    EL_PASO,
    FRANCE,
    HOUR,
    HOUSTON,
    LONDON,
    LYON,
    PARIS,
    SAINT_DENIS,
    TEXAS,
    at,
    opened,
    post,
    report,
    reports,
)

CLAIM = "Gunman opens fire on shoppers at the covered market in Paris, 3 dead"


def run(detections):
    return Tracker().observe(detections)


def test_two_independent_reports_open_an_unverified_incident():
    first, second = reports(0, 2, author=None)
    (alert,) = run([first, second])
    assert (alert.kind, alert.status, alert.place) == ("incident", "opened", PARIS)
    assert (alert.first_seen, alert.time, alert.witnesses) == (at(0), at(1), 2)
    assert alert.verification == "unverified"
    assert alert.headline == "Unverified: shooting reported in Paris, Île-de-France, France"
    assert "2 independent reports" in alert.reason
    assert [e.text for e in alert.evidence] == [first.post.text, second.post.text]
    assert not alert.exercise


def test_an_exercise_is_marked():
    assert Tracker(exercise=True).observe(reports(0, 2))[0].exercise


def test_copies_count_once_with_no_authors():
    copies = [
        CLAIM,
        f"RT @someone: {CLAIM}",
        f"Oh no!! “@someone: {CLAIM}” https://example.org/a",
        f"{CLAIM.upper()} #news via @wire",
        f"RT @other: {CLAIM[:50]}…",
        CLAIM.replace("3", "4"),
    ]
    assert run([post(n, text, PARIS) for n, text in enumerate(copies)]) == []


def test_copies_of_a_very_short_post_count_once():
    forms = ("{}", "RT @a: {}", "no way, look at this RT @a: {}", "{} #news", "{} 2", "omg {}")
    texts = [form.format("Shooting in Paris!") for form in forms]
    assert run([post(n, text, PARIS) for n, text in enumerate(texts)]) == []


def test_reposts_count_once_whatever_their_text():
    assert run([report(0, id="a"), *reports(1, 5, repost_of="a")]) == []


def test_one_author_counts_once():
    assert run(reports(0, 30, author="hash")) == []


def test_a_few_shared_words_do_not_make_a_copy():
    texts = ["Breaking: shooting in Paris", "My sister says there is a shooting in Paris right now"]
    assert opened(run([post(n, text, PARIS) for n, text in enumerate(texts)])) == [PARIS]


def test_doubtful_reports_need_more_company():
    doubtful = reports(0, 4, score=0.45)
    assert run(doubtful[:2]) == []
    assert opened(run(doubtful)) == [PARIS]


def test_reports_hours_apart_do_not_corroborate():
    assert run(reports(0, 6, every=5 * HOUR)) == []


def test_a_suburb_corroborates_its_city():
    assert len(run([report(0, PARIS), report(1, SAINT_DENIS)])) == 1


def test_a_province_corroborates_a_town_in_it():
    assert opened(run([report(0, TEXAS), report(1, HOUSTON)])) == [HOUSTON]
    assert opened(run([report(0, HOUSTON), report(1, TEXAS)])) == [HOUSTON]


def test_a_country_alone_needs_more_reports():
    assert run(reports(0, 2, FRANCE)) == []
    assert opened(run(reports(0, 3, FRANCE))) == [FRANCE]


@pytest.mark.parametrize("cities", [(PARIS, LONDON), (PARIS, LYON), (HOUSTON, EL_PASO)])
def test_two_attacks_at_once_stay_two(cities):
    alerts = run([report(minute, city) for minute in range(30) for city in cities])
    assert opened(alerts) == list(cities)
    assert {(a.incident_id, a.place) for a in alerts} == {
        (a.incident_id, a.place) for a in alerts if a.status == "opened"
    }


def test_a_small_attack_is_heard_beside_a_big_one():
    alerts = run(reports(0, 300, every=0.1) + reports(31, 6, LONDON))
    assert opened(alerts) == [PARIS, LONDON]


def test_a_big_story_sheds_stray_places_without_opening_them():
    alerts = run(reports(0, 300, every=0.1) + reports(31, 3, LYON))
    assert opened(alerts) == [PARIS]


def test_reports_that_also_name_a_known_scene_open_nothing_elsewhere():
    assert opened(run(reports(0, 3) + reports(5, 40, LONDON, also=[PARIS]))) == [PARIS]


@pytest.mark.parametrize(
    "says",
    [
        "pray for the victims of the shooting",
        "yesterday's shooting",
        "vigil after the shooting",
        "explosion from a gas leak",
        "the shooting was a hoax",
    ],
)
def test_talk_that_is_not_news_opens_nothing(says):
    assert run(reports(0, 30, says=says)) == []


def test_plain_reports_among_old_news_open_nothing():
    talk = [report(n, says="shooting" if n % 3 else "funeral after shooting") for n in range(60)]
    assert run(talk) == []


def test_a_disaster_explains_blasts_but_not_gunmen():
    disaster = reports(0, 40, says="earthquake", score=0.1)
    assert run(disaster + reports(40, 5, says="breaking: explosion")) == []
    assert opened(run(disaster + reports(40, 5, says="breaking: gunmen"))) == [PARIS]


def test_a_place_always_in_the_news_needs_a_rise_over_its_norm():
    tracker = Tracker()
    # Having no norm yet, it takes the first reports for news.
    assert len(opened(tracker.observe(reports(0, 8 * 72, every=20)))) == 1
    assert tracker.observe(reports(8 * DAY, 2)) == []
    (alert,) = tracker.observe(reports(8 * DAY + 2, 6))
    assert alert.status == "opened"
    assert "norm of" in alert.reason
    assert alert.first_seen >= at(8 * DAY - 30)


def test_the_next_days_talk_does_not_reopen_an_incident():
    alerts = run(reports(0, 30) + reports(DAY, 3, every=10, says="shooting"))
    assert opened(alerts) == [PARIS]


def test_talk_that_names_only_the_province_does_not_reopen_an_incident():
    talk = reports(0, 10, HOUSTON) + reports(10, 5 * 72, TEXAS, every=20, says="shooting")
    assert opened(run(talk)) == [HOUSTON]


def test_a_new_attack_days_later_is_a_new_incident():
    alerts = run(reports(0, 30, toll=(9, None)) + reports(2 * DAY, 6))
    first, second = (alert for alert in alerts if alert.status == "opened")
    assert first.incident_id != second.incident_id
    assert second.killed is None
    assert all(evidence.time >= at(2 * DAY) for evidence in second.evidence)


def test_a_new_surge_replaces_an_incident_that_talk_has_kept_open():
    alerts = run(reports(0, 30, every=HOUR) + reports(30 * HOUR, 9))
    assert [a.status for a in alerts if a.status != "updated"] == ["opened", "closed", "opened"]


@pytest.mark.parametrize("talk", [reports(0, 30), reports(0, 48, every=HOUR)])
def test_breaking_news_of_the_inquiry_is_not_a_second_attack(talk):
    inquiry = reports(2 * DAY, 40, says="breaking: suspect identified in the shooting")
    assert opened(run(talk + inquiry)) == [PARIS]


def test_news_of_an_arrest_can_still_be_the_first_word_of_an_attack():
    assert opened(run(reports(0, 2, says="breaking: suspect held after shooting"))) == [PARIS]


def test_a_small_attack_opens_days_after_a_big_one_in_the_same_city():
    alerts = run(reports(0, 1000, every=0.2) + reports(2 * DAY, 6))
    assert opened(alerts) == [PARIS, PARIS]


def test_steady_talk_after_an_outage_does_not_reopen_an_incident():
    talk = reports(0, 10) + reports(12 * HOUR, 60, every=5, says="shooting")
    assert opened(run(talk)) == [PARIS]


@pytest.mark.parametrize("place", [HOUSTON, TEXAS])
def test_a_backlog_does_not_reopen_a_closed_incident(place):
    tracker = Tracker()
    tracker.observe(reports(0, 10, HOUSTON))
    assert len(tracker.advance(at(12 * HOUR))) == 1
    assert tracker.observe(reports(0.5, 40, place)) == []


def test_a_big_shooting_does_not_drown_a_few_reports_of_a_blast_abroad():
    big = reports(0, 1000, every=0.03)
    assert opened(run(big + reports(31, 3, LONDON))) == [PARIS]
    assert opened(run(big + reports(31, 3, LONDON, says="breaking: blast"))) == [PARIS, LONDON]
