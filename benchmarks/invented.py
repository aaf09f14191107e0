"""Invented posts and events for tests and fault runs. None of these attacks happened."""

import random
from datetime import UTC, datetime, timedelta

from detectors.events import Event
from detectors.records import Post

START = datetime(2021, 3, 1, 12, tzinfo=UTC)

CITIES = [
    "Lahore", "Nairobi", "Madrid", "Jakarta", "Toronto", "Ankara", "Lisbon", "Manila", "Warsaw",
    "Dakar", "Bogota", "Helsinki", "Mumbai", "Tunis", "Chicago", "Budapest", "Kampala", "Bangkok",
    "Melbourne", "Seattle", "Hamburg", "Tashkent", "Accra", "Osaka", "Marseille", "Denver",
    "Khartoum", "Dhaka", "Glasgow", "Caracas",
]  # fmt: skip

REPORTS = [
    "BREAKING: bomb explodes at a crowded market in {}, police say several people are injured",
    "Huge blast just now in {}, they say a suicide bomber hit the bazaar, ambulances everywhere",
    "Reports of a terrorist attack in central {}: explosion and gunfire heard, many casualties",
    "At least 4 killed and 20 wounded in bombing in {}, officials tell reporters",
    "Witnesses in {} describe a car bomb going off near the stalls, bodies on the street",
    "Hospital in {} is treating dozens of victims of this afternoon's bomb attack, 4 dead",
    "Security forces seal off downtown {} after attackers detonated explosives among shoppers",
    "UPDATE: death toll from the {} bombing rises to 12, with 45 injured, interior ministry says",
    "12 people killed when a bomb ripped through a busy square in {}; no group has claimed it",
    "Manhunt under way in {} for a second attacker after deadly blast leaves 12 dead",
]

CHATTER = [
    "just made the best lentil soup of my life",
    "why is the bus always late when it rains",
    "that new album is the bomb, on repeat all day",
    "three more emails and then I am going for a walk",
    "does anybody know a good dentist near the station",
    "my cat has knocked the plant over again",
]


def attack(city: str, start: datetime = START) -> list[Post]:
    """Ten independent reports of one attack, a minute apart."""
    return [
        Post(f"{city}-{n}", text.format(city), start + timedelta(minutes=n), author=f"{city}{n}")
        for n, text in enumerate(REPORTS)
    ]


def recording(attacks: int, chatter: int) -> list[Post]:
    """Attacks two hours apart among everyday posts, which go on until all incidents have closed."""
    gap, rng = timedelta(hours=2), random.Random(0)
    posts = [p for n in range(attacks) for p in attack(CITIES[n], START + n * gap)]
    step = (attacks * gap + timedelta(hours=12)) / chatter
    posts += [
        Post(f"chatter-{n}", f"{rng.choice(CHATTER)} {n}", START + (n - 9) * step)
        for n in range(chatter)
    ]
    return sorted(posts, key=lambda post: post.created_at or START)


def events(count: int) -> list[Event]:
    rng = random.Random(0)
    return [
        Event(
            id=f"invented-{n}",
            year=rng.randint(2005, 2015),
            month=rng.randint(1, 12),
            country="Kenya",
            city=rng.choice(["Nairobi", "Mombasa", "Garissa"]),
            group=f"Invented Front {rng.randint(1, 9)}",
            killed=rng.randint(0, 5),
        )
        for n in range(count)
    ]
