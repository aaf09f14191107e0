"""Findings in, incident alerts out, with the state that makes this safe to interrupt.

The order is the guarantee:
1. Decide the alerts, in memory.
2. Save the new state together with those alerts.
3. Publish the alerts.
4. Let the transport commit the findings.
After a crash the saved alerts are published again, so an alert may be repeated, with the same
id, but no subscriber ever sees one that the restored state does not know of.
"""

import time

import msgspec

from detectors.alerts import Alert
from stream import metrics
from stream.messages import Findings
from stream.publisher import TopicPublisher
from stream.stages.trackers import Checkpoint, Trackers
from stream.topics import POSTS
from stream.transport.base import Delivery

# Where the transport redelivers, work that raised no alert may stay unsaved for this long.
CHECKPOINT_SECONDS = 5


class Tracking:
    def __init__(self, publish: TopicPublisher, *, keep_state: bool = True) -> None:
        self._publish, self._transport = publish, publish.transport
        self._keep_state = keep_state
        self._trackers: Trackers | None = None
        self._unsaved = False
        self._saved_at = 0.0

    async def handle(self, delivery: Delivery) -> None:
        began = time.time()
        # Until this batch succeeds, memory is ahead of the checkpoint, and must not be reused.
        trackers, self._trackers = self._trackers, None
        if trackers is None or delivery.resumed:
            trackers = await self._restore()
        findings: list[Findings] = delivery.items
        alerts = [alert for found in findings for alert in trackers.take(found)]
        if findings or trackers.holding:
            ends = await self._transport.partition_ends(POSTS)
            alerts += trackers.release(ends, time.monotonic())
            self._unsaved = True
        if alerts or self._must_save(findings, delivery.last):
            await self._save(trackers, alerts)
        await self._publish.alerts(alerts)
        self._trackers = trackers
        delivery.durable = bool(alerts) or not self._unsaved
        if alerts:
            arrivals = [f.span.first_arrival for f in findings if f.span and f.detections]
            metrics.ALERT_LATENCY.observe(time.time() - min(arrivals, default=began))

    def _must_save(self, findings: list[Findings], last: bool) -> bool:
        if self._transport.redelivers:
            return self._unsaved and (
                last or time.monotonic() - self._saved_at > CHECKPOINT_SECONDS
            )
        return any(found.detections or found.deleted for found in findings)

    async def _save(self, trackers: Trackers, unsent: list[Alert]) -> None:
        if self._keep_state:
            state = msgspec.msgpack.encode(trackers.checkpoint(unsent))
            await self._transport.save_checkpoint(state)
        # One more save follows alerts, so that a later restart does not repeat them.
        self._unsaved, self._saved_at = bool(unsent), time.monotonic()

    async def _restore(self) -> Trackers:
        saved = await self._transport.load_checkpoint()
        checkpoint = Checkpoint.decode(saved) if saved else Checkpoint()
        await self._publish.alerts(checkpoint.unsent)
        self._unsaved = bool(checkpoint.unsent)
        return Trackers(checkpoint)
