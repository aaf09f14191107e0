"""The measurements. Each contender has core 0 to itself; Kafka and this harness have the rest."""

import asyncio
import csv
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import msgspec

from benchmarks import invented
from benchmarks.service import TOCSIN, Service, pinned_to, wait_for
from benchmarks.topics import Topics, new_topics
from detectors import hazard
from detectors.alerts import Alert
from detectors.records import Post
from stream.topics import ALERTS, DETECTIONS, POSTS
from stream.transport.kafka import read_topic

CORE = 0
LIVE_RATE, LIVE_TICK = 5000, 0.01


@dataclass
class Run:
    posts_a_second: float
    megabytes: float
    incidents: set[tuple[str | None, str]]


def peer_rate(python: str | Path, module: str, topics: Topics, total: int, folder: Path) -> float:
    script = Path(__file__).with_name(f"{module}.py")
    command = [*pinned_to(CORE), python, script, topics.broker, topics.name(POSTS), str(total)]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True, timeout=900)
    return float(done.stdout)


def _worker(folder: Path, topics: Topics, core: int) -> Service:
    # The session must outlast the pause in which the backlog is written.
    env = topics.env | {"TOCSIN_KAFKA__SESSION_TIMEOUT_SECONDS": "30"}
    return Service(folder / f"{topics.prefix}-{core}", "run", env=env, core=core)


async def through_kafka(broker: str, records: list[bytes], folder: Path, workers: int = 1) -> Run:
    """Work off a backlog: from the first batch until the tracker has read the last findings."""
    async with new_topics(broker) as topics:
        with ExitStack() as stack:
            services = [stack.enter_context(_worker(folder, topics, n)) for n in range(workers)]
            await asyncio.sleep(4 * workers - 3)  # The group settles its partitions.
            with _all_paused(services):
                await topics.send(POSTS, records)
            began = time.perf_counter()
            wait_for(lambda: _handled(services, POSTS.name) >= len(records), 900, pause=0.1)
            findings = (await topics.transport.partition_ends(DETECTIONS))[0]
            wait_for(lambda: _handled(services, DETECTIONS.name) >= findings, pause=0.02)
            rate = len(records) / (time.perf_counter() - began)
            megabytes = max(service.megabytes() for service in services)
        opened = [alert for alert in await topics.read(ALERTS) if alert.status == "opened"]
    return Run(rate, megabytes, {(a.incident_id, a.place.name) for a in opened})


def _all_paused(services: Sequence[Service]) -> ExitStack:
    stack = ExitStack()
    for service in services:
        stack.enter_context(service.paused())
    return stack


def _handled(services: Sequence[Service], topic: str) -> float:
    return sum(service.metric("tocsin_records_total", topic=topic) for service in services)


def from_a_file(records: list[bytes], folder: Path) -> float:
    """The whole command, its start included."""
    (folder / "posts.jsonl").write_bytes(b"\n".join(records))
    began = time.perf_counter()
    command = [*pinned_to(CORE), *TOCSIN, "replay", "posts.jsonl"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return len(records) / (time.perf_counter() - began)


def over_http(records: list[bytes], folder: Path) -> float:
    """The daemon with no broker, which answers each request only when its work is on disk."""
    bodies = [b"\n".join(records[n : n + 5000]) for n in range(0, len(records), 5000)]
    with Service(folder / "embedded", "run", core=CORE) as daemon:
        began = time.perf_counter()
        for body in bodies:
            daemon.request("/api/posts", body)
        return len(records) / (time.perf_counter() - began)


async def start_to_first_alert(broker: str, folder: Path) -> float:
    async with new_topics(broker) as topics:
        await topics.transport.publish(POSTS, invented.attack("Lahore"))
        worker, began = _worker(folder, topics, CORE), time.perf_counter()
        worker.launch()
        try:
            async with asyncio.timeout(60):
                while not (await topics.transport.partition_ends(ALERTS))[0]:
                    await asyncio.sleep(0.01)
            return time.perf_counter() - began
        finally:
            worker.stop()


async def alert_delays(
    broker: str, texts: Iterator[str], seconds: int, folder: Path
) -> list[float]:
    """Posts are dated as they are sent, and an alert takes its deciding post's time."""
    delays: list[float] = []

    async def listen(topics: Topics) -> None:
        async for values in read_topic(topics.settings, ALERTS, follow=True):
            alerts = [msgspec.json.decode(value, type=Alert) for value in values]
            delays.extend(time.time() - a.time.timestamp() for a in alerts if a.status != "closed")

    async with new_topics(broker) as topics:
        with _worker(folder, topics, CORE):
            listening = asyncio.create_task(listen(topics))
            await asyncio.sleep(2)
            await _send_live(topics, texts, seconds)
            await asyncio.sleep(2)
            listening.cancel()
    return delays


async def _send_live(topics: Topics, texts: Iterator[str], seconds: int) -> None:
    """Invented attacks on one capital after another make sure of many alerts."""
    with Path(hazard.__file__).with_name("capitals.csv").open() as file:
        capitals = [row["capital"].split("|")[0] for row in csv.DictReader(file)]
    attacks = (report.format(city) for city in capitals for report in invented.REPORTS)
    each, began, sending = int(LIVE_RATE * LIVE_TICK), time.perf_counter(), []
    for tick in range(int(seconds / LIVE_TICK)):
        await asyncio.sleep(began + tick * LIVE_TICK - time.perf_counter())
        now, batch = datetime.now(UTC), [*islice(attacks, tick % 2), *islice(texts, each)][:each]
        posts = [Post(str(tick * each + n), text, now) for n, text in enumerate(batch)]
        sending.append(asyncio.create_task(topics.transport.publish(POSTS, posts)))
    await asyncio.gather(*sending)
