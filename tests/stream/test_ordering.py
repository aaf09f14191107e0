"""Whatever order Kafka's partitions are read in, the tracker sees the posts by time, once."""

from datetime import timedelta

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.invented import START
from detectors.records import Detection, Location, Post, Reading
from stream.messages import Findings, Span
from stream.stages import ordering
from stream.stages.trackers import Checkpoint, Trackers


class Watched(Trackers):
    def __init__(self, saved, seen):
        super().__init__(saved)
        self.seen = seen

    def _observe(self, detections):
        self.seen += [int(detection.post.id) for detection in detections]
        return []


def findings(partition, start, minutes, arrival=100.0):
    posts = [Post(str(m), "invented", START + timedelta(minutes=m)) for m in minutes]
    return Findings(
        detections=[
            Detection(p, Reading("attack", 1, (0, 1, 0)), Location([], None)) for p in posts
        ],
        offsets=list(range(start, start + len(posts))),
        clocks={"": posts[-1].created_at},
        span=Span(partition, start, start + len(posts), arrival, arrival),
    )


@given(st.lists(st.integers(0, 2), min_size=1, max_size=40), st.randoms(use_true_random=False))
def test_any_interleaving_with_repeats_and_restarts_gives_time_order(placement, rng):
    logs = {p: [minute for minute, at in enumerate(placement) if at == p] for p in range(3)}
    ends, read, seen = {p: len(log) for p, log in logs.items()}, dict.fromkeys(logs, 0), []
    trackers = Watched(Checkpoint(), seen)
    while unread := [p for p in logs if read[p] < ends[p]]:
        p = rng.choice(unread)
        start = rng.randint(max(0, read[p] - 3), read[p])  # A new worker goes back to the commit.
        read[p] = min(ends[p], read[p] + rng.randint(1, 5))
        trackers.take(findings(p, start, logs[p][start : read[p]]))
        trackers.release(ends, now=0)
        if rng.random() < 0.3:
            saved = msgspec.msgpack.encode(trackers.checkpoint([]))
            trackers = Watched(Checkpoint.decode(saved), seen)
    assert seen == list(range(len(placement)))


def test_a_stalled_partition_is_not_waited_for_for_ever():
    trackers = Watched(Checkpoint(), seen := [])
    trackers.take(findings(0, 0, [5]))
    trackers.release({0: 1, 1: 9}, now=0)
    assert seen == []
    trackers.release({0: 1, 1: 9}, now=ordering.STALL_SECONDS + 1)
    assert seen == [5]


def test_a_partition_that_is_busy_with_later_arrivals_holds_nothing_back():
    trackers = Watched(Checkpoint(), seen := [])
    trackers.take(findings(0, 0, [5]))
    trackers.take(Findings(span=Span(1, 0, 4, 200.0, 200.0)))
    trackers.release({0: 1, 1: 9}, now=0)
    assert seen == [5]


def test_a_topic_made_anew_is_not_taken_for_repeats():
    trackers = Watched(Checkpoint(), seen := [])
    trackers.take(findings(0, 0, [1, 2, 3]))
    trackers.take(findings(0, 0, [4], arrival=500.0))
    trackers.release({0: 1}, now=0)
    assert seen == [1, 2, 3, 4]


def test_a_post_deleted_while_it_waits_is_never_seen():
    trackers = Watched(Checkpoint(), seen := [])
    trackers.take(findings(0, 0, [1, 2]))
    trackers.take(Findings(deleted=["1"], span=Span(0, 2, 3, 101.0, 101.0)))
    trackers.release({0: 3}, now=0)
    assert seen == [2]
