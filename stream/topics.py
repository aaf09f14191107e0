"""The topics: what each carries, and how Kafka keeps it."""

from dataclasses import dataclass

from detectors.alerts import Alert
from detectors.events import Event, GradedEvent
from detectors.records import Post
from stream.messages import DeadLetter, Findings, Result


@dataclass(frozen=True)
class Topic:
    name: str
    carries: type
    retention_days: int | None = None  # None: compacted, so each key's last record stays for good.
    partitioned: bool = False  # The others have one partition, because their order matters.


POSTS = Topic("posts", Post, retention_days=1, partitioned=True)
DETECTIONS = Topic("detections", Findings, retention_days=1)
EVENTS = Topic("events", Event, retention_days=30, partitioned=True)
GRADED_EVENTS = Topic("graded-events", GradedEvent)
ALERTS = Topic("alerts", Alert, retention_days=30)
MODELS = Topic("models", Result)
DEAD_LETTERS = Topic("dead-letters", DeadLetter, retention_days=14)
