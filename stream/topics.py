"""The topics: what each carries, how it is keyed, and how Kafka keeps it."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from detectors.alerts import Alert
from detectors.events import Event, GradedEvent
from detectors.records import Post
from stream.messages import DeadLetter, Findings, Result


@dataclass(frozen=True)
class Topic:
    name: str
    carries: type
    key: Callable[[Any], str]
    retention_days: int | None = None  # None: compacted, so each key's last record stays for good.
    is_input: bool = False  # Only inputs are split over partitions; the others keep one order.


_by_id = attrgetter("id")

# Keyed by id, so that a deletion or a correction follows the record that it replaces.
POSTS = Topic("posts", Post, _by_id, retention_days=1, is_input=True)
EVENTS = Topic("events", Event, _by_id, retention_days=30, is_input=True)

DETECTIONS = Topic("detections", Findings, lambda _: "findings", retention_days=1)
GRADED_EVENTS = Topic("graded-events", GradedEvent, attrgetter("event.id"))
ALERTS = Topic("alerts", Alert, lambda alert: alert.incident_id or alert.id, retention_days=30)
MODELS = Topic("models", Result, attrgetter("name"))
DEAD_LETTERS = Topic("dead-letters", DeadLetter, _by_id, retention_days=14)

# The workers' own state, as bytes.
CHECKPOINTS = Topic("checkpoints", bytes, lambda _: "tracker")
SALT = Topic("salt", bytes, lambda salt: str(hash(salt)))  # Distinct keys survive compaction.

INPUTS = {topic.name: topic for topic in (POSTS, EVENTS)}
PUBLIC = (POSTS, EVENTS, DETECTIONS, GRADED_EVENTS, ALERTS, MODELS, DEAD_LETTERS)
ALL = (*PUBLIC, CHECKPOINTS, SALT)
