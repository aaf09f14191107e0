"""Posts, and what the detectors find in them."""

import hashlib
from datetime import datetime
from typing import Literal

import msgspec

Label = Literal["normal", "attack", "severe"]
Precision = Literal["site", "city", "district", "province", "country"]


def derive_id(*parts: object) -> str:
    """Make an id from an output's inputs, so that producing it twice is harmless."""
    return hashlib.blake2b("\x1f".join(map(str, parts)).encode(), digest_size=10).hexdigest()


class Post(msgspec.Struct, omit_defaults=True, gc=False):
    """A short public text or, when `deleted` is set, the notice that it was withdrawn."""

    id: str
    text: str
    created_at: datetime | None = None  # With a time zone. The stream requires it.
    author: str | None = None  # A salted hash, kept only to count witnesses.
    source: str | None = None  # "x", "bluesky", "mastodon", "rss", or the producer's own name.
    url: str | None = None
    repost_of: str | None = None
    deleted: bool = False
    exercise: str | None = None  # Names the replay that sent it; live posts have none.
    version: Literal[1] = 1


class Place(msgspec.Struct, frozen=True, gc=False):
    """A point on the map, and how much ground it stands for."""

    name: str
    country: str  # ISO 3166-1 alpha-2; empty for seas and continents.
    lat: float
    lon: float
    geonameid: int | None = None
    precision: Precision = "city"
    province: str | None = None
    population: int = 0


class Mention(msgspec.Struct, omit_defaults=True, gc=False):
    """A place that a text names, at `text[start:end]`."""

    place: Place
    start: int
    end: int
    scene: float = 0.0  # From 0 to 1: how much the wording says that it happened here.
    namesakes: tuple[Place, ...] = ()  # Other readings, which further posts may favour.


class Location(msgspec.Struct, omit_defaults=True, gc=False):
    """Every place that a text names, and the one where it says that something happened."""

    mentions: list[Mention]
    place: Place | None
    unplaced: str | None = None  # A scene that the index lacks, and the areas around it.


class Reading(msgspec.Struct, omit_defaults=True, gc=False):
    """The classifier's judgement of one text."""

    label: Label
    score: float  # The calibrated probability that the text reports an attack.
    weights: tuple[float, float, float]  # Keyword weights: normal, attack, severe.
    killed: int | None = None
    wounded: int | None = None
    keywords: tuple[str, ...] = ()


class Detection(msgspec.Struct, omit_defaults=True, gc=False):
    """A post that bears on an attack, with what was read from it."""

    post: Post
    reading: Reading
    location: Location
    cues: int = 0  # Bits from detectors.incidents.cues: old news, denial, accident and so on.
    wording: bytes = b""  # A sketch of its word pairs, by which copies are recognised.
    hashtags: tuple[int, ...] = ()  # Checksums, which tie it to other posts.
    names: tuple[int, ...] = ()  # Likewise, of proper names such as a school's.
    namesakes: tuple[Place, ...] = ()  # Other readings of the scene's name.
