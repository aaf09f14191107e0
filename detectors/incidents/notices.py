"""Word an incident's alerts. A headline is built from facts, and never quotes a post."""

from datetime import UTC, datetime

from msgspec.structs import replace

from detectors.alerts import SEVERITIES, Alert, Status, Verdict
from detectors.hazard import grade_toll
from detectors.incidents.incident import Incident
from detectors.incidents.story import Story
from detectors.places.full_name import full_name
from detectors.plain_text import one_line
from detectors.records import derive_id

_CHANGES = {
    "place": "reports now place it in {place}",
    "toll": "independent reports agree on a new toll",
    "confidence": "{witnesses} independent reports now describe it",
}


def alert_for(story: Story, incident: Incident, status: Status, time: float, reason: str) -> Alert:
    killed, wounded = story.killed.figure, story.wounded.figure
    grade = grade_toll(killed, wounded)
    label = _label(incident)
    return Alert(
        id=derive_id(incident.id, incident.alerts, status, incident.verification),
        kind="incident",
        time=datetime.fromtimestamp(time, UTC),
        headline=f"{label}: {_summary(story, incident)}",
        reason=reason,
        severity=SEVERITIES[grade - 1],
        grade=grade,
        confidence=incident.confidence(),
        place=story.place,
        killed=killed,
        wounded=wounded,
        incident_id=incident.id,
        status=status,
        first_seen=datetime.fromtimestamp(incident.first_seen, UTC),
        verification=incident.verification,
        witnesses=incident.witnesses,
        evidence=[replace(evidence) for evidence in story.quotes],
    )


def _label(incident: Incident) -> str:
    if incident.verification != "unverified":
        return incident.verification.capitalize()
    return "Unverified" if incident.standing == "reported" else f"Unverified, {incident.standing}"


def _summary(story: Story, incident: Incident) -> str:
    tolls = ((story.killed.figure, "killed"), (story.wounded.figure, "wounded"))
    toll = ", ".join(f"{count} {fate}" for count, fate in tolls if count)
    return f"{incident.kind()} reported in {full_name(story.place)}{'; ' if toll else ''}{toll}"


def why_opened(story: Story, incident: Incident, time: float) -> str:
    minutes = max(1, round((time - incident.first_seen) / 60))
    norm = story.talk.norm()
    usual = f"against a norm of {norm:.2g} an hour" if norm else "where such reports are rare"
    return (
        f"{incident.witnesses} independent reports in {minutes} min point to "
        f"{one_line(story.place.name)}, {usual}."
    )


def why_updated(story: Story, incident: Incident, changes: list[str]) -> str:
    text = "; ".join(_CHANGES[change] for change in changes if change in _CHANGES)
    text = text.format(place=one_line(story.place.name), witnesses=incident.witnesses)
    return f"{text[:1].upper()}{text[1:]}."


def why_standing(incident: Incident) -> str:
    if incident.standing == "reported":
        return "New independent reports outweigh the doubts."
    if incident.denials < 2:
        return "Most recent posts describe an accident or a natural disaster."
    return f"{incident.denials} independent posts deny it, against {incident.witnesses} reports."


def reviewed(alert: Alert, verdict: Verdict, ended: bool) -> Alert:
    """An incident's latest alert, with an analyst's verdict on it."""
    status: Status = "closed" if ended or alert.status == "closed" else "updated"
    if verdict == "dismissed":
        status = "retracted"
    if alert.status == "merged":
        status = "merged"
    return replace(
        alert,
        id=derive_id(alert.id, verdict),
        headline=f"{verdict.capitalize()}: {alert.headline.split(': ', 1)[-1]}",
        reason=f"An analyst {verdict} it.",
        status=status,
        verification=verdict,
        confidence=float(verdict == "confirmed"),
        changes=["review"],
        withdrawn=[],
    )


def withdrawal(alert: Alert, post_ids: list[str]) -> Alert:
    """An incident's latest alert, without the text of some posts that were deleted."""
    return replace(
        without_text(alert, post_ids),
        id=derive_id(alert.incident_id, "withdrawn", *post_ids),
        reason="A post that was cited as evidence has been deleted.",
        status="updated" if alert.status == "opened" else alert.status,
        changes=["evidence"],
        withdrawn=post_ids,
    )


def without_text(alert: Alert, post_ids: list[str]) -> Alert:
    evidence = [replace(e, text=None) if e.id in post_ids else e for e in alert.evidence]
    return replace(alert, evidence=evidence)
