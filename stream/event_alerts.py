"""When a recorded event deserves an alert, and what the alert says."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta

from detectors.alerts import SEVERITIES, Alert
from detectors.events import Event, GradedEvent
from detectors.records import Place, derive_id

GRAVE = 2  # Grades 1 and 2.
RECENT = timedelta(days=30)
# Events carry a local date, which east of Greenwich can be tomorrow's.
AHEAD = timedelta(days=1)


def is_news(graded: GradedEvent, now: datetime, within: timedelta = RECENT) -> bool:
    """True of a grave event that happened shortly before `now`."""
    event = graded.event
    if graded.grade > GRAVE or event.year is None or event.month is None:
        return False
    return now - within <= event_time(event) <= now + AHEAD


def event_time(event: Event) -> datetime:
    """The start of the event's day, or of its month or year where no more is known."""
    year, month = event.year or 1970, event.month or 1
    return datetime(year, month, min(event.day or 1, monthrange(year, month)[1]), tzinfo=UTC)


def event_alert(graded: GradedEvent, place: Place | None) -> Alert:
    """The alert's id follows the event's, so a corrected record is not announced twice."""
    event = graded.event
    reasons = f": {'; '.join(graded.reasons)}" if graded.reasons else ""
    details = {
        "event_id": event.id,
        "country": event.country,
        "city": event.city,
        "group": event.group,
        "attack_type": event.attack_type,
        "target_type": event.target_type,
    }
    return Alert(
        id=derive_id("event", event.id),
        kind="event",
        time=event_time(event),
        headline=_headline(event, place),
        reason=f"A recorded event has hazard grade {graded.grade}{reasons}.",
        exercise=event.exercise is not None,
        severity=SEVERITIES[graded.grade - 1],
        grade=graded.grade,
        place=place,
        killed=event.killed,
        wounded=event.wounded,
        details={key: value for key, value in details.items() if _known(value)},
    )


def _headline(event: Event, place: Place | None) -> str:
    what = event.attack_type if _known(event.attack_type) else "Attack"
    names = [name for name in (event.city, event.country) if name and _known(name)]
    where = ", ".join(names) or (place.name if place else "an unknown place")
    tolls = ((event.killed, "killed"), (event.wounded, "wounded"))
    toll = ", ".join(f"{count:,} {fate}" for count, fate in tolls if count)
    # Records come days or years late, so a headline with no date would read as breaking news.
    return ": ".join(filter(None, [f"{what} in {where}{_when(event)}", toll]))


def _when(event: Event) -> str:
    if event.year is None or event.month is None:
        return ""
    day = event_time(event)
    return f", {day.day} {day:%B %Y}" if event.day else f", {day:%B %Y}"


def _known(value: str | None) -> bool:
    return value is not None and value.strip().lower() not in ("", "unknown")
