"""The worker's alerts in words. Their ids follow the change, so a repeat is recognised."""

import asyncio
from functools import cache

import polars as pl

from batch.worker.changes import LEVELS, LIKELY, Link, Move, link_id
from batch.worker.cycle import Cycle
from detectors.alerts import Alert
from detectors.events import GradedEvent
from detectors.places import Locator
from detectors.records import derive_id
from stream.event_alerts import event_alert
from stream.geocoder import Geocoder
from stream.settings import GeocoderSettings

RECENT_ATTACKS = 50  # A group's home is the country of most of its last so many attacks.

_locator = cache(Locator.load)


def link_alert(link: Link, horizon: str, cycle: Cycle) -> Alert:
    relation, group, other = link["relation"], link["group"], link["other"]
    city = other if relation == "city" else None
    country = {"country": other, "city": link["country"]}.get(relation) or _home(group, cycle)
    where = ", ".join(filter(None, [other, link["country"]]))
    what = f"may attack {other} targets" if relation == "target" else f"may attack in {where}"
    opening = "Likely" if link["chance"] >= max(LIKELY.values()) else "Possible"
    return Alert(
        id=link_id(link),
        kind="link",
        time=cycle.newest or cycle.now,
        headline=f"{opening} {'new' if link['new'] else 'repeated'} link: {group} {what}",
        reason=(
            f"Past events put the chance at {_percent(link['chance'])} within {horizon}: "
            f"{link['because']}. This is a statistical estimate, not a report of a plan."
        ),
        exercise=cycle.exercise,
        confidence=link["chance"],
        place=_locator().find(city, None, country),
        details={**link, "horizon": horizon},
    )


def risk_alert(move: Move, quarter: str, cycle: Cycle) -> Alert:
    level = LEVELS[move.now.level]
    before = None if move.before is None else LEVELS[move.before]
    verb = "is" if move.before is None else "rose to" if move.now.level > move.before else "fell to"
    if move.risk is None:
        reason = "The group has no recent recorded attack."
    else:
        reason = f"Past events put the chance of an attack in {quarter} at {_percent(move.risk)}."
    return Alert(
        id=derive_id("risk", move.group, quarter, level, move.now.moves),
        kind="risk",
        time=cycle.newest or cycle.now,
        headline=f"The risk from {move.group} {verb} {level}",
        reason=f"{reason} The level was {before}." if before else reason,
        exercise=cycle.exercise,
        confidence=move.risk,
        place=_locator().find(None, None, _home(move.group, cycle)),
        details={
            "group": move.group,
            "quarter": quarter,
            "risk": move.risk,
            "level": level,
            "previous_level": before,
        },
    )


def event_alerts(news: list[GradedEvent], cycle: Cycle) -> list[Alert]:
    """The same alerts as the event agent makes, but never with the online geocoder."""
    if not news:
        return []
    geocoder = Geocoder(_locator(), GeocoderSettings.model_construct(), cycle.store)
    places = asyncio.run(geocoder.place_events([graded.event for graded in news]))
    return list(map(event_alert, news, places))


def _home(group: str, cycle: Cycle) -> str | None:
    """It lets a subscriber who follows one country hear of the groups there."""
    attacks = cycle.events.filter(group=group).drop_nulls("country")
    latest = attacks.top_k(RECENT_ATTACKS, by=["year", "month", "day", "id"])
    home: str | None = latest.select(pl.col("country").mode().min()).item()
    return home


def _percent(chance: float) -> str:
    """No forecast is certain, however it rounds."""
    return f"{min(max(chance, 0.01), 0.99):.0%}"
