"""Fifteen years of invented attacks, with enough pattern for every batch analysis to find some."""

import math
import random
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from detectors.events import Event
from tocsin.demo_data.world import BANDS, COLOURS, REGIONS, TACTICS, TARGETS

YEARS = 15
DAYS = round(YEARS * 365.25)
UNCLAIMED, UNTYPED, JOINT = 0.12, 0.08, 0.06  # Shares of the events.


class Group(NamedTuple):
    name: str
    region: str
    home: int  # An index into its region's cities.
    first_day: int
    last_day: int
    attacks_a_year: float
    cycle_days: float  # Its campaigns come and go with this period.
    tactic_weights: list[float]
    targets: list[str]


def history(now: datetime) -> list[Event]:
    """The same events on every call, dated so that the last of them falls just before `now`."""
    chance = random.Random(0)
    groups = [
        _group(f"Fictional {colour} {band}", region, chance)
        for region, band in zip(REGIONS, BANDS, strict=True)
        for colour in COLOURS
    ]
    events = []
    for day in range(DAYS):
        active = [group for group in groups if group.first_day <= day <= group.last_day]
        for group in active:
            if chance.random() < _daily_rate(group, day):
                date = now - timedelta(days=DAYS - day)
                events.append(_attack(group, active, day, date, chance))
    busiest = max(active, key=lambda group: group.attacks_a_year)
    grave = _attack(busiest, active, DAYS, now - timedelta(days=1), chance)
    events.append(replace(grave, group=busiest.name, killed=64, wounded=150, success=True))
    return [replace(event, id=f"invented-{n:05}") for n, event in enumerate(events, 1)]


def _group(name: str, region: str, chance: random.Random) -> Group:
    first_day = max(0, chance.randint(-DAYS // 2, DAYS * 2 // 3))
    return Group(
        name=name,
        region=region,
        home=chance.randrange(len(REGIONS[region])),
        first_day=first_day,
        last_day=first_day + chance.randint(DAYS // 2, DAYS * 3 // 2),
        attacks_a_year=min(45, chance.lognormvariate(1.9, 1)),
        cycle_days=365.25 * chance.choice((1, 2, 3, 4)),
        tactic_weights=[chance.random() ** 2 / rank for rank in range(1, len(TACTICS) + 1)],
        targets=chance.sample(TARGETS, 5),
    )


def _daily_rate(group: Group, day: int) -> float:
    phase = 2 * math.pi * (day - group.first_day) / group.cycle_days
    return group.attacks_a_year / 365 * (1 + 0.85 * math.sin(phase))


def _attack(
    group: Group, active: list[Group], day: int, date: datetime, chance: random.Random
) -> Event:
    cities = REGIONS[group.region]
    reach = 0.5 + 2 * (day - group.first_day) / DAYS  # Groups spread from home as they age.
    city = cities[min(len(cities) - 1, abs(round(chance.gauss(group.home, reach))))]
    (tactic,) = chance.choices(TACTICS, group.tactic_weights)
    (target,) = chance.choices(group.targets, (16, 8, 4, 2, 1))
    allies = [g.name for g in active if g.region == group.region and g is not group]
    claimed = chance.random() > UNCLAIMED
    scale = tactic.usual_dead * chance.lognormvariate(-0.6, 1.1)
    return Event(
        id="invented",
        year=date.year,
        month=date.month,
        day=date.day,
        region=group.region,
        country=city.country,
        city=city.name,
        lat=city.lat,
        lon=city.lon,
        summary=f"Invented event: assailants {tactic.deed} in {city.name}, {city.country}.",
        group=group.name if claimed else "Unknown",
        group2=chance.choice(allies) if claimed and allies and chance.random() < JOINT else None,
        attack_type=tactic.attack_type if chance.random() > UNTYPED else None,
        target_type=target,
        target_nationality=city.country,
        weapon_type=tactic.weapon_type,
        killed=round(scale),
        wounded=round(scale * chance.uniform(0, 3)),
        suicide=tactic.weapon_type == "Explosives" and chance.random() < 0.05,
        success=scale >= 0.5 or chance.random() < 0.8,
    )
