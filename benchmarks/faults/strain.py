"""Too many records, and records that are too large."""

import asyncio
import resource
import time
import urllib.error
from pathlib import Path

from benchmarks.faults.disturbances import POISON
from benchmarks.faults.rig import running_rig
from benchmarks.scorecard import Scorecard
from benchmarks.service import Service
from benchmarks.speed.workload import as_records, load_workload
from stream.topics import POSTS

AT_A_TIME, SENDERS = 20_000, 4
HEADROOM_MB = 400


async def overload(
    card: Scorecard, name: str, folder: Path, broker: str | None, total: int
) -> None:
    """Send as fast as possible. Memory is compared between the run's second fifth and its last."""
    texts = load_workload([], []).mixed()
    samples: list[tuple[float, float, float]] = []
    async with running_rig(folder, broker) as rig:

        def sample() -> float:
            handled = rig.daemon.metric("tocsin_records_total", topic="posts")
            lag = rig.daemon.metric("tocsin_lag_records", topic="posts")
            samples.append((handled / total, rig.daemon.megabytes("VmRSS"), lag))
            return handled

        async def send() -> None:
            for first in firsts:
                await rig.send(POSTS, as_records(texts, AT_A_TIME, first))

        firsts = iter(range(0, total, AT_A_TIME))
        sending = asyncio.gather(*(send() for _ in range(SENDERS)))
        while await asyncio.to_thread(sample) < total:
            await asyncio.sleep(0.2)
        await sending
    early = max(megabytes for share, megabytes, _ in samples if share <= 0.4)
    late = max(megabytes for share, megabytes, _ in samples if share >= 0.8)
    card.show(f"{name}, overload: most lag shown, records", max(s[2] for s in samples), least=1)
    card.show(f"{name}, overload: memory after {total:,} posts, MB", late, most=400)
    card.show(f"{name}, overload: its growth, MB", late - early, most=20)


def refusals(card: Scorecard, folder: Path) -> None:
    too_much = {
        "a record of 800 kB": POISON[2],
        "nesting 100,000 deep": POISON[3],
        "a request of 100 MB": b" " * 100_000_000,
        "15 million records in an array": b"[" + b"0," * 15_000_000 + b"0]",
        "15 million lines": b"0\n" * 15_000_000,
    }
    with Service(folder, "run") as daemon:
        cap = int(daemon.megabytes("VmSize") + HEADROOM_MB) * 2**20
        resource.prlimit(daemon.process.pid, resource.RLIMIT_AS, (cap, cap))
        for name, body in too_much.items():
            card.show(f"Seconds to refuse {name}", _seconds_to_refuse(daemon, body), most=1)


def _seconds_to_refuse(daemon: Service, body: bytes) -> float:
    began = time.perf_counter()
    try:
        daemon.request("/api/posts", body)
    except urllib.error.HTTPError as answer:
        if answer.code in (400, 413):
            return time.perf_counter() - began
    return float("inf")
