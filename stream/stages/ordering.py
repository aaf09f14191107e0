"""Put detections from many partitions back into the order of their posts' times.

Workers read partitions at their own pace, and in a backlog one may be hours of event time
ahead. So a detection waits until no partition that still has unread posts can hold an earlier one.
"""

import heapq
from collections.abc import Collection
from datetime import datetime

import msgspec

from detectors.records import Detection
from stream.messages import Span

# A post that reached the broker this much later than another is not waited for.
ARRIVAL_SLACK_SECONDS = 1
# Nor is a partition that stands still for this long: late alerts are worse than unordered ones.
STALL_SECONDS = 30
MAX_HELD_BYTES = 16 * 2**20


def rough_size(detection: Detection) -> int:
    """About how many bytes it takes as JSON."""
    places = 3 * len(detection.location.mentions) + len(detection.namesakes)
    return 500 + len(detection.post.text) + 150 * places


class Held(msgspec.Struct, array_like=True, order=True, gc=False):
    """A waiting detection. The fields before it are its place in the queue."""

    time: datetime
    id_length: int  # With `id`, it sorts numbers by value, as platforms issue them.
    id: str
    partition: int
    offset: int
    arrival: float
    detection: Detection


class Lane(msgspec.Struct):
    """The live stream or one exercise; each has an event time of its own."""

    held: list[Held] = []  # A heap.
    held_bytes: int = 0
    clocks: dict[int, datetime] = {}  # By partition.
    latest_clock: datetime | None = None

    def hold(self, detection: Detection, span: Span, offset: int) -> None:
        post = detection.post
        assert post.created_at
        place = (post.created_at, len(post.id), post.id, span.partition, offset)
        heapq.heappush(self.held, Held(*place, span.last_arrival, detection))
        self.held_bytes += rough_size(detection)

    def drop(self, post_ids: Collection[str]) -> None:
        self.held = sorted(held for held in self.held if held.id not in post_ids)
        self.held_bytes = sum(rough_size(held.detection) for held in self.held)

    def release(self, behind: list[Span]) -> list[Held]:
        """Take, in order, the detections that the partitions `behind` have passed."""
        released = []
        while self.held and (
            self.held_bytes > MAX_HELD_BYTES or self._passed(self.held[0], behind)
        ):
            released.append(heapq.heappop(self.held))
            self.held_bytes -= rough_size(released[-1].detection)
        return released

    def _passed(self, held: Held, behind: list[Span]) -> bool:
        for span in behind:
            clock = self.clocks.get(span.partition)
            reached_its_time = clock is not None and clock >= held.time
            if not reached_its_time and span.last_arrival < held.arrival + ARRIVAL_SLACK_SECONDS:
                return False
        return True

    def clock(self, behind: list[Span]) -> datetime | None:
        """The event time up to which everything has been released, if that is known."""
        clocks = [self.latest_clock, *(self.clocks.get(span.partition) for span in behind)]
        if self.held:
            clocks.append(self.held[0].time)
        known = [clock for clock in clocks if clock]
        return min(known) if len(known) == len(clocks) else None


class Progress:
    """How far the findings from each partition of posts have come."""

    def __init__(self, spans: list[Span]) -> None:
        self.spans = {span.partition: span for span in spans}
        self._stuck_since: dict[int, float] = {}

    def accept(self, span: Span) -> int:
        """Note the span, and return the offset below which its posts are repeats."""
        seen = self.spans.get(span.partition, Span(span.partition, 0, 0))
        # Low offsets that arrived later than all we have seen mean that the topic was made anew.
        done = seen.end if span.first_arrival <= seen.last_arrival else 0
        if span.end > done:
            last_arrival = max(span.last_arrival, seen.last_arrival)
            self.spans[span.partition] = msgspec.structs.replace(span, last_arrival=last_arrival)
            self._stuck_since.pop(span.partition, None)
        return done

    def behind(self, ends: dict[int, int], now: float) -> list[Span]:
        """The partitions that have posts whose findings are still to come."""
        spans = (self.spans.get(partition, Span(partition, 0, 0)) for partition in ends)
        unread = [span for span in spans if span.end < ends[span.partition]]
        self._stuck_since = {s.partition: self._stuck_since.get(s.partition, now) for s in unread}
        return [s for s in unread if now - self._stuck_since[s.partition] < STALL_SECONDS]
