"""Invented detections, made without the classifier or the locator."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count

from detectors.records import Location, Mention, Place, Post, Reading
from detectors.screen import drafts_of, placed

START = datetime(2031, 3, 4, 12, 0, tzinfo=UTC)
HOUR, DAY = 60, 24 * 60  # In minutes.

PARIS = Place("Paris", "FR", 48.85, 2.35, 1, "city", "Île-de-France", 2_000_000)
SAINT_DENIS = Place("Saint-Denis", "FR", 48.94, 2.36, 2, "city", "Île-de-France", 100_000)
CHARTRES = Place("Chartres", "FR", 48.45, 1.49, 3, "city", "Centre", 40_000)
LYON = Place("Lyon", "FR", 45.76, 4.84, 4, "city", "Rhône-Alpes", 500_000)
FRANCE = Place("France", "FR", 46.0, 2.0, 5, "country")
LONDON = Place("London", "GB", 51.51, -0.13, 6, "city", "England", 9_000_000)
TEXAS = Place("Texas", "US", 31.25, -99.25, 7, "province", "Texas")
PARIS_TEXAS = Place("Paris", "US", 33.66, -95.56, 8, "city", "Texas", 25_000)
HOUSTON = Place("Houston", "US", 29.76, -95.36, 9, "city", "Texas", 2_000_000)
EL_PASO = Place("El Paso", "US", 31.76, -106.49, 10, "city", "Texas", 700_000)

_numbers = count()


def at(minute):
    return START + timedelta(minutes=minute)


def post(minute, text, place, *, also=(), namesakes=(), score=0.95, toll=(None, None), **fields):
    """A detection of exactly this text."""
    fields.setdefault("id", f"post-{next(_numbers)}")
    # The places are not in the text, so their spans lie outside it.
    mentions = [Mention(place, -2, -1, 0.9, tuple(namesakes))] + [Mention(p, -2, -1) for p in also]
    reading = Reading("attack" if score >= 0.5 else "normal", score, (0, 1, 0), *toll)
    [draft] = drafts_of([(Post(text=text, created_at=at(minute), **fields), reading)])
    return placed(draft, Location(mentions, place))


def report(minute, place=PARIS, says="breaking: shooting", **options):
    """A detection in words that no other shares."""
    chance = random.Random(f"{minute} {place.name} {says} {options.get('id')}")
    filler = " ".join(f"w{chance.randrange(10**6)}" for _ in range(12))
    return post(minute, f"{says} {filler}", place, **options)


def reports(first, number, place=PARIS, every=1, **options):
    return [report(first + n * every, place, **options) for n in range(number)]


def statuses(alerts):
    return [alert.status for alert in alerts]


def opened(alerts):
    return [alert.place for alert in alerts if alert.status == "opened"]
