"""The incident trackers' whole state: one for live posts, and one for each recent exercise."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Literal

import msgspec

from detectors.alerts import Alert
from detectors.errors import InputError
from detectors.incidents import Tracker
from detectors.records import Detection
from stream.messages import Findings, Review, Span
from stream.stages.ordering import Lane, Progress

LIVE = ""
MAX_EXERCISES = 4


class Checkpoint(msgspec.Struct, kw_only=True):
    version: Literal[1] = 1
    trackers: dict[str, bytes] = {}
    lanes: dict[str, Lane] = {}
    progress: list[Span] = []
    unsent: list[Alert] = []  # Decided, but perhaps not yet published.

    @classmethod
    def decode(cls, saved: bytes) -> "Checkpoint":
        try:
            return msgspec.msgpack.decode(saved, type=cls)
        except msgspec.DecodeError as error:
            raise InputError(
                f"The checkpoint is from a newer Tocsin, or damaged: {error}"
            ) from error


class Trackers:
    def __init__(self, saved: Checkpoint) -> None:
        self._trackers = {name: Tracker.restore(state) for name, state in saved.trackers.items()}
        self._lanes = saved.lanes
        self._progress = Progress(saved.progress)
        self._advanced_to: dict[Tracker, datetime] = {}

    def checkpoint(self, unsent: list[Alert]) -> Checkpoint:
        return Checkpoint(
            trackers={name: tracker.snapshot() for name, tracker in self._trackers.items()},
            lanes=self._lanes,
            progress=list(self._progress.spans.values()),
            unsent=unsent,
        )

    @property
    def holding(self) -> bool:
        return any(lane.held for lane in self._lanes.values())

    def take(self, findings: Findings) -> list[Alert]:
        """Act on findings that come in order; hold those from Kafka's partitions for `release`."""
        if findings.span:
            self._hold(findings, findings.span)
            alerts = []
        else:
            alerts = self._observe(findings.detections)
            for name, clock in findings.clocks.items():
                alerts += self._advance(name, clock)
        if findings.deleted:
            alerts += self._forget(findings.deleted)
        if findings.review:
            alerts += self._review(findings.review)
        return alerts

    def release(self, ends: dict[int, int], now: float) -> list[Alert]:
        """Act on the held detections whose turn has come, given where the posts' partitions end."""
        behind = self._progress.behind(ends, now)
        alerts = []
        for name, lane in list(self._lanes.items()):
            alerts += self._observe([held.detection for held in lane.release(behind)])
            if clock := lane.clock(behind):
                alerts += self._advance(name, clock)
        self._drop_old_exercises()
        return alerts

    def _hold(self, findings: Findings, span: Span) -> None:
        done = self._progress.accept(span)
        if span.end <= done:
            return
        for detection, offset in zip(findings.detections, findings.offsets, strict=True):
            if offset >= done:
                self._lane(detection.post.exercise or LIVE).hold(detection, span, offset)
        for name, clock in findings.clocks.items():
            lane = self._lane(name)
            lane.clocks[span.partition] = lane.latest_clock = clock

    def _observe(self, detections: Sequence[Detection]) -> list[Alert]:
        runs = groupby(detections, lambda detection: detection.post.exercise or LIVE)
        return [alert for name, run in runs for alert in self._tracker(name).observe(list(run))]

    def _advance(self, name: str, clock: datetime) -> list[Alert]:
        tracker = self._tracker(name)
        if self._advanced_to.get(tracker) == clock:
            return []
        self._advanced_to[tracker] = clock
        return tracker.advance(clock)

    def _forget(self, post_ids: list[str]) -> list[Alert]:
        for lane in self._lanes.values():
            lane.drop(set(post_ids))
        return [alert for tracker in self._trackers.values() for alert in tracker.forget(post_ids)]

    def _review(self, review: Review) -> list[Alert]:
        if not review.alert.exercise:
            return self._tracker(LIVE).review(review.alert, review.verdict)
        exercises = [tracker for name, tracker in self._trackers.items() if name != LIVE]
        latest = exercises[-1] if exercises else Tracker(exercise=True)
        return latest.review(review.alert, review.verdict)

    def _lane(self, name: str) -> Lane:
        if name not in self._lanes:
            self._lanes[name] = Lane()
        return self._lanes[name]

    def _tracker(self, name: str) -> Tracker:
        if name not in self._trackers:
            self._trackers[name] = Tracker(exercise=name != LIVE)
        return self._trackers[name]

    def _drop_old_exercises(self) -> None:
        exercises = [name for name in self._trackers | self._lanes if name != LIVE]
        for name in exercises[:-MAX_EXERCISES]:
            self._lanes.pop(name, None)
            if tracker := self._trackers.pop(name, None):
                self._advanced_to.pop(tracker, None)
