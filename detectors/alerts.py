"""What subscribers receive."""

from datetime import datetime
from typing import Any, Literal

import msgspec

from detectors.records import Place

Kind = Literal["incident", "event", "link", "risk", "source"]
Status = Literal["opened", "updated", "disputed", "retracted", "merged", "closed"]
Severity = Literal["minor", "moderate", "serious", "severe", "extreme"]
Verdict = Literal["confirmed", "dismissed"]

# Gravest first, so that hazard grade n is SEVERITIES[n - 1].
SEVERITIES: tuple[Severity, ...] = ("extreme", "severe", "serious", "moderate", "minor")


class Evidence(msgspec.Struct):
    """A post that an alert rests on."""

    id: str
    time: datetime
    score: float
    text: str | None = None  # None once deleted, or where the source's terms allow only a link.
    url: str | None = None
    source: str | None = None


class Alert(msgspec.Struct, kw_only=True):
    """One message to subscribers. A repeat carries the same `id`."""

    version: Literal[1] = 1
    id: str
    kind: Kind
    time: datetime  # Event time.
    headline: str
    reason: str  # Why it fired.
    exercise: bool = False  # It comes from a replay or the demo.
    severity: Severity | None = None
    grade: int | None = None  # The same scale as a number; 1 is the gravest.
    confidence: float | None = None
    place: Place | None = None
    killed: int | None = None
    wounded: int | None = None

    # Incidents only.
    incident_id: str | None = None
    status: Status | None = None
    first_seen: datetime | None = None
    verification: Literal["unverified", "confirmed", "dismissed"] | None = None
    witnesses: int | None = None
    evidence: list[Evidence] = []
    changes: list[str] = []  # What moved: place, toll, severity, confidence, review, evidence.
    merged_into: str | None = None
    withdrawn: list[str] = []  # Cited posts that were since deleted: drop their text.

    # What is particular to an event, link, risk or source alert.
    details: dict[str, Any] = {}
