"""Invented attacks and networks for the tests of grades and labels."""

import random
from itertools import combinations

import polars as pl

from detectors.events import Event

WEAPONS = {"Bombing": "Explosives", "Armed Assault": "Firearms", "Arson": "Incendiary"}
TOWNS = [("France", "Paris"), ("France", "Aubelle"), ("Kenya", "Nairobi"), ("Kenya", "Mwitu")]


def attacks(count, seed=0):
    """The weapon gives the attack type away."""
    draw = random.Random(seed)

    def one(number):
        country, city = draw.choice(TOWNS)
        kind = draw.choice(list(WEAPONS))
        return Event(
            id=f"{seed}-{number}",
            year=2001 + 10 * number // count,
            month=draw.randint(1, 12),
            day=draw.randint(1, 28),
            region=country,
            country=country,
            city=city,
            lat=draw.uniform(-10, 50),
            lon=draw.uniform(0, 40),
            group=draw.choice(["Red Heron", "Unknown"]),
            attack_type=kind,
            weapon_type=WEAPONS[kind],
            target_type=draw.choice(["Police", "Business", "Government (General)", "Utilities"]),
            killed=int(draw.paretovariate(1)) - 1,
            wounded=int(draw.paretovariate(1)) - 1,
            damage=draw.choice([None] * 20 + [2, 3]),
            suicide=draw.random() < 0.05,
            success=draw.random() < 0.9,
            extended=draw.random() < 0.05,
            multiple=draw.random() < 0.1,
        )

    return [one(number) for number in range(count)]


def circles(labels=("family", "colleague", "contact"), each=3, size=6):
    """Closed circles of actors. In each, every relation has the same label."""
    rows = [
        (f"{label}{circle}-{one}", f"{label}{circle}-{other}", label)
        for label in labels
        for circle in range(each)
        for one, other in combinations(range(size), 2)
    ]
    table = pl.DataFrame(rows, ["source", "target", "label"], orient="row")
    return table.select(pl.int_range(pl.len()).cast(pl.String).alias("id"), pl.all())


def blanked(table, every=4, column="label"):
    return table.with_columns(pl.when(pl.int_range(pl.len()) % every > 0).then(pl.col(column)))
