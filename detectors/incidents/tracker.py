"""Follow the stream of detections, and say when an incident opens, changes or ends."""

from collections.abc import Sequence
from datetime import datetime
from typing import Self
from zlib import crc32

from detectors.alerts import Alert, Verdict
from detectors.incidents.atlas import Atlas
from detectors.incidents.desk import Desk
from detectors.incidents.intake import Intake
from detectors.incidents.ledger import Ledger
from detectors.incidents.snapshot import Snapshot
from detectors.incidents.story import MEMORY, WINDOW
from detectors.incidents.talk import DAY, HOUR
from detectors.records import Detection

LATENESS = HOUR  # `advance` waits this long for stragglers before it ends anything.
TRIM_EVERY = 1000  # Detections.
MAX_QUOTED = 50_000
LAST_TIME = 1000 * 365 * DAY  # Since 1970. A post dated outside that span is ignored.


class Tracker:
    """Every decision rests on the posts' own times, so a replay gives the same alerts.

    There is no shared clock for a misdated post to move: each story keeps its own time.
    """

    def __init__(self, exercise: bool = False) -> None:
        self._load(Snapshot(exercise=exercise))

    def observe(self, detections: Sequence[Detection]) -> list[Alert]:
        for detection in detections:
            post = detection.post
            if post.created_at is None:
                continue
            time = post.created_at.timestamp()
            # Recordings reuse ids, so a redelivery is the same id at the same time.
            key = crc32(f"{int(time)} {post.id}".encode())
            if 0 < time < LAST_TIME and self._delivered.is_new(key):
                self._intake.take(detection, time)
                self._quoted.add(post.id)
                if len(self._delivered.newer) % TRIM_EVERY == 0:
                    self._atlas.trim()
        if len(self._quoted) > MAX_QUOTED:
            self._index_quotes()
        return self._desk.take_alerts()

    def advance(self, now: datetime) -> list[Alert]:
        """Event time has reached `now`: close the quiet incidents, and let old talk go."""
        time = now.timestamp() - LATENESS
        self._desk.close_all(lambda incident: incident.deadline <= time)
        if abs(time - self._swept) >= HOUR:
            self._sweep(time)
        return self._desk.take_alerts()

    def forget(self, post_ids: Sequence[str]) -> list[Alert]:
        """Drop the text of deleted posts, and withdraw those that were ever cited."""
        if deleted := self._quoted.intersection(post_ids):
            self._quoted -= deleted
            for story in self._atlas.stories.values():
                story.forget(deleted)
            self._intake.tags.drop(lambda report: report.evidence.id in deleted)
        return self._desk.ledger.withdraw(post_ids)

    def review(self, alert: Alert, verdict: Verdict) -> list[Alert]:
        """Apply an analyst's verdict to the incident whose latest alert is given."""
        self._desk.review(alert, verdict)
        return self._desk.take_alerts()

    def snapshot(self) -> bytes:
        return Snapshot(
            exercise=self._desk.exercise,
            swept=self._swept,
            delivered=self._delivered,
            wordings=self._intake.wordings,
            tags=self._intake.tags,
            stories=list(self._atlas.stories.values()),
            leads=self._atlas.leads,
            open=list(self._desk.open),
            next_serial=self._atlas.next_serial,
            ledger=self._desk.ledger.entries,
        ).encode()

    @classmethod
    def restore(cls, data: bytes) -> Self:
        tracker = cls()
        tracker._load(Snapshot.decode(data))
        return tracker

    def _load(self, state: Snapshot) -> None:
        self._swept = state.swept
        self._delivered = state.delivered
        self._atlas = Atlas(state.stories, state.leads, state.next_serial)
        self._desk = Desk(self._atlas, Ledger(state.ledger), state.open, state.exercise)
        self._intake = Intake(self._desk, state.wordings, state.tags)
        self._index_quotes()

    def _index_quotes(self) -> None:
        """Every post whose text is held is in this set, which keeps `forget` cheap."""
        self._quoted = {e.id for story in self._atlas.stories.values() for e in story.held()}
        self._quoted.update(report.evidence.id for _, report in self._intake.tags.waiting)

    def _sweep(self, time: float) -> None:
        # If the stream has gone back for good, what it left ahead would never fall due.
        horizon = max(time, self._swept) + MEMORY if self._swept else LAST_TIME
        self._swept = time
        self._desk.close_all(lambda incident: incident.first_seen > horizon)
        for story in [story for story in self._atlas.stories.values() if not story.incident]:
            if not time - MEMORY < story.talk.time < horizon:
                self._atlas.remove(story)
            elif story.quotes and story.talk.time + WINDOW < time:
                story.start_afresh()
        self._intake.tags.drop(lambda report: report.time + HOUR < time)
        self._desk.ledger.expire(time)
