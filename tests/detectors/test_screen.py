"""Invented posts through the shipped classifier and locator."""

from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from detectors.classify import Classifier
from detectors.incidents import Tracker
from detectors.incidents.cues import DENIAL, PINNED
from detectors.places import Locator
from detectors.records import Detection, Post
from detectors.screen import Screener

START = datetime(2031, 3, 4, 12, tzinfo=UTC)


@pytest.fixture(scope="module")
def screen():
    screener = Screener(Classifier.load(), Locator.load())
    return lambda *texts: screener.screen(
        [Post(str(n), text, START + timedelta(minutes=n)) for n, text in enumerate(texts)]
    )


def test_only_what_bears_on_an_attack_is_forwarded(screen):
    report, denial = screen(
        "Lovely morning in Lyon",
        "Gunman kills 3 at a market in Lyon, France",
        "Gunman kills 3 at a market",
        "",
        "Police say there was no shooting in Lyon",
    )
    assert (report.post.id, report.location.place.name, report.reading.killed) == ("1", "Lyon", 3)
    assert report.cues & PINNED
    assert denial.cues & DENIAL


def test_a_denial_needs_no_word_of_violence(screen):
    texts = ("Été à Lyon", "FALSE ALARM in Toronto", "Rain in Toronto", "Fausse alerte à Lyon")
    found = [(d.post.id, d.location.place.name) for d in screen(*texts) if d.cues & DENIAL]
    assert found == [("1", "Toronto"), ("3", "Lyon")]


@pytest.mark.parametrize(
    "text",
    [
        "Gunmen kill 12 in the village of Zorvaki",
        "Pray for the 12 killed by gunmen in the village of Zorvaki",
        "Gunmen kill 12 in the village of Zorvaki, Borno State. Praying here in London",
    ],
)
def test_a_scene_that_the_index_lacks_is_passed_on_for_the_geocoder(screen, text):
    (detection,) = screen(text)
    assert detection.location.unplaced.startswith("Zorvaki")


def test_only_mentions_that_may_lead_to_another_story_are_passed_on(screen):
    (detection,) = screen("Gunman kills 3 in Marseille, France, a day after the attack in Nairobi")
    assert [mention.place.name for mention in detection.location.mentions] == ["Nairobi"]


def test_a_detection_survives_the_wire(screen):
    (detection,) = screen("Gunman kills 3 at a market in Lyon #MarketGunman #breaking #France")
    assert len(detection.hashtags) == 1
    for codec in (msgspec.json, msgspec.msgpack):
        assert codec.decode(codec.encode(detection), type=Detection) == detection


def test_sympathy_opens_nothing_where_it_is_sent_from(screen):
    detections = screen(
        "Gunmen open fire at a concert in Paris, many dead",
        "Breaking: several killed in Paris shooting, police say",
        "Pray for Paris after this terror attack, from London",
        "From London, our thoughts are with the victims of the terrorist shooting",
        "Praying here in London for everyone killed by the gunmen",
        "London stands with Paris after the deadly attack",
    )
    assert [alert.place.name for alert in Tracker().observe(detections)] == ["Paris"]
