"""An invented history with habits to learn: each group has a home, a taste and a pace."""

import random

from hypothesis import strategies as st

from detectors.events import Event

COUNTRIES = {
    "Kenya": ("Africa", 0, 37),
    "Uganda": ("Africa", 1, 32),
    "Tanzania": ("Africa", -6, 35),
    "Peru": ("America", -10, -75),
    "Bolivia": ("America", -17, -65),
    "Chile": ("America", -30, -71),
}
TARGETS = ["Police", "Business", "Military", "Utilities", "Transport", "Media", "Ports", "Schools"]
BIRDS = ["Heron", "Kite", "Owl", "Tern", "Wren", "Ibis"]
GROUPS = [f"{hue} {bird}" for hue in ("Red", "Grey", "Teal") for bird in BIRDS]


def history(count=900, first=2000, years=12, seed=0, **fields):
    draw, names = random.Random(seed), list(COUNTRIES)

    def one(number):
        (at,) = draw.choices(range(len(GROUPS)), [1 / (1 + n) for n in range(len(GROUPS))])
        home = at % len(names)
        country = names[home if draw.random() < 0.97 else home // 3 * 3 + draw.randrange(3)]
        region, lat, lon = COUNTRIES[country]
        town = min(int(draw.expovariate(0.25)), 19)
        year, month = divmod(number * years * 12 // count, 12)
        return Event(
            id=f"{seed}-{number}",
            year=first + year,
            month=month + 1,
            day=draw.randint(1, 28),
            region=region,
            country=country,
            city=f"Town {town}",
            lat=lat + town / 10,
            lon=lon - town / 10,
            group=GROUPS[at] if draw.random() < 0.8 else "Unknown",
            attack_type=draw.choice(["Bombing", "Armed Assault"]),
            target_type=TARGETS[at % 8 if draw.random() < 0.5 else int(draw.expovariate(0.5)) % 8],
            weapon_type=draw.choice(["Explosives", "Firearms"]),
            killed=draw.randrange(2),
            wounded=0,
            **fields,
        )

    return [one(number) for number in range(count)]


def _maybe(*values):
    return st.sampled_from([*values, None])


# A few events, with any field missing.
scraps = st.lists(
    st.builds(
        Event,
        id=st.just("any"),
        year=_maybe(1990, 2004, 2005, 2006),
        month=_maybe(1, 7),
        country=_maybe("Kenya", "Peru", "Chile"),
        region=_maybe("Africa"),
        province=_maybe("North", "South"),
        city=_maybe("Town 1", "Town 2", "Town 3", "unknown"),
        lat=_maybe(0.0, 5.0),
        lon=_maybe(30.0),
        group=_maybe(*GROUPS[:4], "Unknown"),
        target_type=_maybe(*TARGETS[:3]),
        weapon_type=_maybe("Firearms", "Explosives"),
    ),
    max_size=25,
)
