"""Recorded attacks, in the shape of the Global Terrorism Database (GTD)."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

Count = Annotated[int, Meta(ge=0, le=10_000_000)]


class Event(msgspec.Struct, omit_defaults=True, gc=False):
    """One recorded attack. None always means unknown. Comments give the GTD's column."""

    id: Annotated[str, Meta(min_length=1, max_length=200)]  # eventid
    year: Annotated[int, Meta(ge=1900, le=2200)] | None = None
    month: Annotated[int, Meta(ge=1, le=12)] | None = None
    day: Annotated[int, Meta(ge=1, le=31)] | None = None
    region: str | None = None
    country: str | None = None  # The name, as recorded.
    province: str | None = None  # provstate
    city: str | None = None
    lat: Annotated[float, Meta(ge=-90, le=90)] | None = None
    lon: Annotated[float, Meta(ge=-180, le=180)] | None = None
    summary: str | None = None
    group: str | None = None  # gname
    group2: str | None = None
    group3: str | None = None
    attack_type: str | None = None
    target_type: str | None = None
    target_subtype: str | None = None
    target_nationality: str | None = None  # natlty1_txt
    weapon_type: str | None = None
    weapon_subtype: str | None = None
    killed: Count | None = None  # nkill, attackers included
    attackers_killed: Count | None = None  # nkillter
    us_killed: Count | None = None  # nkillus
    wounded: Count | None = None  # nwound, attackers included
    attackers_wounded: Count | None = None  # nwoundte
    damage: Annotated[int, Meta(ge=1, le=3)] | None = None  # propextent; 1 is catastrophic
    suicide: bool | None = None
    success: bool | None = None
    extended: bool | None = None  # It lasted more than a day.
    multiple: bool | None = None  # It was one of several coordinated attacks.
    political_aim: bool | None = None  # crit1
    coercive_aim: bool | None = None  # crit2
    outside_war_law: bool | None = None  # crit3
    exercise: str | None = None  # Names the replay that sent it.
    version: Literal[1] = 1


class GradedEvent(msgspec.Struct):
    """An event as stored: the record, and what the event agent added."""

    event: Event
    grade: int
    score: float
    reasons: list[str]
    geocoded: bool = False  # The coordinates are ours, not the record's.
    version: Literal[1] = 1
