"""Records that only the stream's own topics carry."""

from datetime import datetime
from typing import Any, Literal

import msgspec

from detectors.alerts import Alert, Verdict
from detectors.records import Detection


class Review(msgspec.Struct):
    """An analyst's verdict on an incident, with the alert that they were looking at."""

    alert: Alert
    verdict: Verdict


class Result(msgspec.Struct, kw_only=True):
    """The latest output of one batch analysis."""

    version: Literal[1] = 1
    name: str
    revision: str  # Derived from the input, so it changes only when the input does.
    computed_at: datetime
    as_of: str | None = None  # The date of the newest event that it saw.
    accuracy: str = ""  # How far to trust it, in plain words.
    tables: dict[str, list[dict[str, Any]]] = {}
    model: dict[str, Any] = {}  # Fitted values, for the agents and for the next run.


class DeadLetter(msgspec.Struct, kw_only=True):
    """A record that could not be read."""

    version: Literal[1] = 1
    id: str
    topic: str  # Without the prefix: where it goes if resubmitted.
    origin: str  # Its partition and offset, or its file and line.
    reason: str
    time: datetime
    original: bytes  # Base64 in JSON.
    resubmitted: bool = False  # It has since been read, and this cancels the letter of that id.


class Span(msgspec.Struct):
    """A stretch of one Kafka partition."""

    partition: int
    start: int
    end: int  # The offset after its last record.
    first_arrival: float = 0  # When the broker took its first record, in Unix seconds.
    last_arrival: float = 0


class Findings(msgspec.Struct, kw_only=True):
    """What one batch of posts held, or an analyst's review. The tracker reads these."""

    version: Literal[1] = 1
    detections: list[Detection] = []
    deleted: list[str] = []  # Ids of posts that were withdrawn.
    clocks: dict[str, datetime] = {}  # How far event time has come, by exercise; "" is live.
    span: Span | None = None  # Where the posts stood in Kafka,
    offsets: list[int] = []  # and each detection's offset there.
    review: Review | None = None
