"""Time one whole batch cycle on an event file, and on every tenth event of it.

    python benchmarks/batch_cycle.py EVENTS

It runs the worker as the daemon does, and watches how long the daemon's event loop is held up.
"""

import argparse
import asyncio
import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, cast

from batch.worker import run_once
from benchmarks.scorecard import Scorecard
from detectors.alerts import Alert
from detectors.events import GradedEvent
from stream.logs import start_logging
from stream.messages import Result
from stream.readers.events import read_events
from stream.services import Publisher, Services
from stream.settings import Settings
from stream.store import Store
from tocsin.inputs import BadRows

MOST_SECONDS = 60
MOST_GIGABYTES = 2
MOST_GROWTH = 12
LONGEST_PAUSE_SECONDS = 0.5
TICK_SECONDS = 0.01
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Measured(NamedTuple):
    seconds: float
    pause: float
    failures: int


class IntoStore:
    """The two calls of a publisher that the worker makes."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def alerts(self, alerts: Sequence[Alert]) -> None:
        self._store.add_alerts(alerts)

    async def results(self, results: Sequence[Result]) -> None:
        self._store.put_results(results)


def load(path: Path, step: int, store: Store) -> None:
    with BadRows(path) as report:
        for events in read_events(path, report):
            # The cycle grades the events itself, and never reads these grades.
            store.put_events([GradedEvent(event, 5, 0, []) for event in events[::step]])


async def cycle(settings: Settings, store: Store) -> Measured:
    services = Services(settings, store, cast(Publisher, IntoStore(store)))
    began, pause = time.monotonic(), 0.0
    running = asyncio.create_task(run_once(services))
    while not running.done():
        tick = time.monotonic()
        await asyncio.sleep(TICK_SECONDS)
        pause = max(pause, time.monotonic() - tick - TICK_SECONDS)
    await running
    seconds, status = time.monotonic() - began, store.result("batch")
    assert status
    print(f"{store.count_events():,} events: {seconds:.1f} s, {store.last_seq()} alerts")
    for run in status.tables["runs"]:
        print("  {analysis:7} {seconds:5.1f} s  {state} {message}".format(**run))
    return Measured(seconds, pause, sum(run["state"] == "failed" for run in status.tables["runs"]))


def measure(path: Path, step: int) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.model_construct(data_dir=Path(folder))
        with closing(Store(settings.store_path)) as store:
            load(path, step, store)
            return asyncio.run(cycle(settings, store))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time one whole batch cycle.")
    parser.add_argument("events", type=Path)
    path = parser.parse_args().events
    start_logging("error")
    tenth, whole = measure(path, 10), measure(path, 1)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * RSS_UNIT / 1e9
    card = Scorecard()
    card.show("Seconds for the whole file", whole.seconds, most=MOST_SECONDS)
    card.show("Peak memory of the analyses, GB", peak, most=MOST_GIGABYTES)
    card.show("Time against a tenth of the events", whole.seconds / tenth.seconds, most=MOST_GROWTH)
    card.show("Longest pause of the event loop, s", whole.pause, most=LONGEST_PAUSE_SECONDS)
    card.show("Failed analyses", tenth.failures + whole.failures, most=0)
    card.finish()


if __name__ == "__main__":
    main()
