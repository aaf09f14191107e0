"""Phrases that say how a post stands to an attack: is it news, old news, a denial, sympathy?"""

import tomllib
from functools import cache
from importlib.resources import files

import ahocorasick

from detectors.incidents.wording import words_of

# A post's cues are these bits in one integer. Each has a table in cues.toml.
BREAKING = 1
OLD_NEWS = 2
DENIAL = 4
SOLIDARITY = 8
ACCIDENT = 16
DELIBERATE = 32
NOT_A_DENIAL = 64
SHOOTING = 128
EXPLOSION = 256
STABBING = 512
HOSTAGES = 1024
RAMMING = 2048
STRIKE = 4096
# Set from where the post names its place, not from a table.
PINNED = 8192  # It also names the province or country, so that no namesake is meant.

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
        for phrase in ",".join(languages.values()).split(","):
            pattern = _pattern(phrase.strip())
            automaton.add_word(pattern, automaton.get(pattern, 0) | _TABLES[table])
    automaton.make_automaton()
    return automaton


def cues_in(words: list[bytes]) -> int:
    cues = 0
    for _, found in _automaton().iter(f" {b' '.join(words).decode()} "):
        cues |= found
    if cues & NOT_A_DENIAL:
        cues &= ~DENIAL
    if cues & DELIBERATE:
        cues &= ~ACCIDENT
    return cues
