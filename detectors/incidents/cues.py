"""Phrases that say how a post stands to an attack: is it news, old news, a denial, sympathy?"""

import tomllib
from datetime import datetime
from functools import cache
from importlib.resources import files

import ahocorasick

from detectors.incidents.wording import words_of

# A post's cues are these bits in one integer. Each has a table in cues.toml.
BREAKING = 1 << 0
OLD_NEWS = 1 << 1
DENIAL = 1 << 2
SOLIDARITY = 1 << 3
ACCIDENT = 1 << 4
DELIBERATE = 1 << 5
NOT_A_DENIAL = 1 << 6
SHOOTING = 1 << 7
EXPLOSION = 1 << 8
STABBING = 1 << 9
HOSTAGES = 1 << 10
RAMMING = 1 << 11
STRIKE = 1 << 12
SEQUEL = 1 << 13
CEREMONY_ATTACKED = 1 << 14
FOLLOW_UP = 1 << 15
REVISION = 1 << 16
MONDAY = 1 << 17  # The other six days follow.
ANY_DAY = 127 * MONDAY
# Set from where the post names its place, not from a table.
PINNED = 1 << 24  # It also names the province or country, so that no namesake is meant.

MEANS = {
    SHOOTING: "shooting",
    EXPLOSION: "explosion",
    STABBING: "stabbing",
    HOSTAGES: "hostage-taking",
    RAMMING: "vehicle attack",
    STRIKE: "air or rocket strike",
}

_TABLES = {
    "breaking": BREAKING,
    "old_news": OLD_NEWS,
    "sequel": SEQUEL,
    "ceremony_attacked": CEREMONY_ATTACKED,
    "follow_up": FOLLOW_UP,
    "revision": REVISION,
    "denial": DENIAL,
    "not_a_denial": NOT_A_DENIAL,
    "solidarity": SOLIDARITY,
    "accident": ACCIDENT,
    "deliberate": DELIBERATE,
    "shooting": SHOOTING | DELIBERATE,
    "explosion": EXPLOSION,
    "stabbing": STABBING | DELIBERATE,
    "hostages": HOSTAGES | DELIBERATE,
    "ramming": RAMMING,
    "strike": STRIKE | DELIBERATE,
}


def _pattern(phrase: str) -> str:
    """Spaces stand for word boundaries, and a star lifts the boundary on its side."""
    words = b" ".join(words_of(phrase)).decode()
    return f"{'' if phrase[0] == '*' else ' '}{words}{'' if phrase[-1] == '*' else ' '}"


@cache
def _automaton() -> ahocorasick.Automaton:
    tables = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
    automaton = ahocorasick.Automaton()
    for table, languages in tables.items():
        for phrases in languages.values():
            for number, phrase in enumerate(phrases.split(",")):
                cue = MONDAY << number if table == "weekdays" else _TABLES[table]
                pattern = _pattern(phrase.strip())
                automaton.add_word(pattern, automaton.get(pattern, 0) | cue)
    automaton.make_automaton()
    return automaton


def cues_in(words: list[bytes], posted: datetime | None = None) -> int:
    cues = 0
    for _, found in _automaton().iter(f" {b' '.join(words).decode()} "):
        cues |= found
    if cues & CEREMONY_ATTACKED:
        cues &= ~SEQUEL
    if cues & SEQUEL:  # Breaking news of a vigil says little either way.
        cues = cues & ~BREAKING if cues & BREAKING else cues | OLD_NEWS
    if cues & ANY_DAY and posted and not cues & (BREAKING | _todays(posted)):
        cues |= OLD_NEWS
    if cues & NOT_A_DENIAL:
        cues &= ~DENIAL
    if cues & (DELIBERATE | RAMMING):
        cues &= ~ACCIDENT
    return cues


def _todays(posted: datetime) -> int:
    """The days that it is, or was until a few hours ago, in some time zone."""
    hours = posted.timestamp() / 3600
    # 1 January 1970 was a Thursday.
    return sum({MONDAY << int(((hours + shift) // 24 + 3) % 7) for shift in (-16, 0, 14)})
