"""Tocsin's detectors, a record at a time, on Quix Streams. Arguments: broker, topic, records.

It is let off lightly: its tracker stays in memory, with no checkpoint and no repartitioning.
"""

import os
import sys
import time
from datetime import datetime
from typing import Any

import msgspec
from quixstreams import Application

from detectors.classify import Classifier
from detectors.incidents import Tracker
from detectors.places import Locator
from detectors.records import Detection, Post
from detectors.screen import Screener


def main(broker: str, topic: str, total: int) -> None:
    screener, tracker = Screener(Classifier.load(), Locator.load()), Tracker()
    seen, began = 0, 0.0

    def screen(record: dict[str, Any]) -> list[Detection]:
        nonlocal seen, began
        began, seen = began or time.perf_counter(), seen + 1
        if seen == total:
            print(total / (time.perf_counter() - began), flush=True)
            os._exit(0)
        post = Post(record["id"], record["text"], datetime.fromisoformat(record["created_at"]))
        return screener.screen([post])

    def track(detection: Detection) -> Any:
        return msgspec.to_builtins(tracker.observe([detection]))

    app = Application(
        broker, consumer_group=f"{topic}.quix", auto_offset_reset="earliest", loglevel="ERROR"
    )
    posts = app.dataframe(app.topic(topic))
    alerts = posts.apply(screen, expand=True).apply(track, expand=True)
    alerts.to_topic(app.topic(f"{topic}.quix-alerts"))
    app.run()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
