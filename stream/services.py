"""What the daemon hands to the parts that it runs: sources, sinks, the web server, the batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from detectors.alerts import Alert
from detectors.events import Event
from detectors.records import Post
from stream.messages import DeadLetter, Result, Review
from stream.settings import Settings
from stream.store import Store
from stream.topics import Topic


class Publisher(Protocol):
    """Each call returns once its records are durable, and raises if they may not be.

    A call waits while the pipeline is busy, which is how overload slows the intake.
    """

    async def posts(self, posts: Sequence[Post]) -> None: ...
    async def events(self, events: Sequence[Event]) -> None: ...
    async def alerts(self, alerts: Sequence[Alert]) -> None: ...
    async def results(self, results: Sequence[Result]) -> None: ...
    async def dead_letters(self, letters: Sequence[DeadLetter]) -> None: ...
    async def review(self, review: Review) -> None: ...
    async def submit(self, topic: Topic, items: Sequence[Any]) -> None: ...
    async def resubmit(self, letters: Sequence[DeadLetter]) -> list[DeadLetter]: ...


@dataclass
class SourceHealth:
    name: str
    silent: bool = False  # It has been quiet for too long, or has stopped.
    last_heard: datetime | None = None
    posts: int = 0
    problem: str | None = None


@dataclass
class Services:
    settings: Settings
    store: Store
    publish: Publisher
    ready: Callable[[], bool] = lambda: True
    lag: Callable[[], dict[str, int]] = dict  # Records waiting, by topic.
    sources: dict[str, SourceHealth] = field(default_factory=dict)  # The sources keep it current.
