"""What is worth announcing. Each rule takes what was known (None at first) and returns it anew.

A change that misses the cut is still remembered, so it does not dribble out in later runs.
"""

from bisect import bisect
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import msgspec

from batch.history import CATCH_ALL
from detectors.events import GradedEvent
from detectors.records import derive_id

AT_FIRST = 3
AT_MOST = 5
REMEMBERED = 5000

# A move into a new country is rare, so it is news at a lower chance.
LIKELY = {"country": 0.25, "city": 0.5, "target": 0.5}
RISE = 0.1  # Less than this is the noise of refitting.
WORTH_A_MENTION = 0.1

LEVELS = ("low", "medium", "high")
MARGIN = 0.05

Link = dict[str, Any]  # A row of the table "links".


class KnownLinks(msgspec.Struct):
    told: list[str] = []  # Oldest first.
    watched: dict[str, float] = {}  # The lowest chance seen of each link that is not yet told.
    unlisted: dict[str, float] = {}  # By relation: the most that an unlisted link can have had.


class Standing(msgspec.Struct, array_like=True):
    level: int = 0
    moves: int = 0  # It tells one rise to "high" from the next.


class Move(NamedTuple):
    group: str
    risk: float | None  # None: the group is no longer active.
    before: int | None  # None on a first run.
    now: Standing


def link_id(link: Link) -> str:
    return derive_id("link", link["relation"], link["group"], link["other"], link["country"])


def likely_links(
    table: Sequence[Link], known: KnownLinks | None, listed: int
) -> tuple[list[Link], KnownLinks]:
    """Never-recorded links that have become likely. The table lists so many of each relation."""
    links = [link for link in table if link["relation"] in LIKELY]
    links.sort(key=lambda link: -link["chance"] / LIKELY[link["relation"]])
    unlisted = _floors(links, listed)
    links = [link for link in links if link["group"] != CATCH_ALL]
    before = known or KnownLinks()
    told = set(before.told)
    news, watched = [], {}
    for link in links:
        key, relation, chance = link_id(link), link["relation"], link["chance"]
        if not link["new"] or key in told:
            continue
        lowest = before.watched.get(key, before.unlisted.get(relation, 0))
        if chance >= LIKELY[relation] and chance >= lowest + RISE:
            news.append(link)
        else:
            watched[key] = min(lowest or chance, chance)
    announced = news[:AT_MOST] if known else _introduce(links)
    heard = dict.fromkeys([*before.told, *map(link_id, news + announced)])
    return announced, KnownLinks(list(heard)[-REMEMBERED:], watched, unlisted)


def _introduce(links: list[Link]) -> list[Link]:
    """The best link of each relation: a new one if any is worth a mention, or else a repeat."""
    best: dict[str, Link] = {}
    for link in sorted(links, key=lambda link: not link["new"]):
        if link["chance"] >= WORTH_A_MENTION:
            best.setdefault(link["relation"], link)
    return list(best.values())


def _floors(links: list[Link], listed: int) -> dict[str, float]:
    chances = {
        relation: [link["chance"] for link in links if link["new"] and link["relation"] == relation]
        for relation in LIKELY
    }
    return {relation: min(found) for relation, found in chances.items() if len(found) >= listed}


def moved_levels(
    risks: dict[str, float], known: dict[str, Standing] | None, bounds: Sequence[float]
) -> tuple[list[Move], dict[str, Standing]]:
    """Levels that moved: rises first. A risk must pass a bound by MARGIN, so none can flap."""
    standings, moves = dict(known or {}), []
    margin = 0 if known is None else MARGIN
    for group in sorted(risks.keys() | standings.keys()):
        before, risk = standings.get(group, Standing()), risks.get(group, 0)
        if not bisect(bounds, risk - margin) <= before.level <= bisect(bounds, risk + margin):
            standings[group] = now = Standing(bisect(bounds, risk), before.moves + 1)
            moves.append(
                Move(group, risks.get(group), None if known is None else before.level, now)
            )
    moves.sort(key=lambda move: ((move.before or 0) - move.now.level, -(move.risk or 0)))
    return moves[: AT_FIRST if known is None else AT_MOST], standings


def unheard_events(
    grave: Sequence[GradedEvent], known: list[str] | None, alerted: Collection[str]
) -> tuple[list[GradedEvent], list[str]]:
    """Of these events, gravest first, the first few that nobody has heard of."""
    heard = {*(known or []), *alerted}
    news = [graded for graded in grave if graded.event.id not in heard]
    ids = dict.fromkeys([*(known or [])[-REMEMBERED:], *(graded.event.id for graded in grave)])
    return news[: AT_FIRST if known is None else AT_MOST], list(ids)
