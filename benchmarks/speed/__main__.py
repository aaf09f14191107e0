"""Print the speed figures beside their targets; exit 1 on a miss. Linux, two cores or more."""

import argparse
import asyncio
import logging
import os
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from benchmarks.scorecard import Scorecard
from benchmarks.speed import measures
from benchmarks.speed.workload import Workload, as_records, load_workload
from benchmarks.topics import new_topics
from deploy.local_kafka import LocalKafka
from stream.topics import POSTS

PEER_POSTS = 200_000


async def measure(broker: str, work: Workload, options: argparse.Namespace, folder: Path) -> None:
    card = Scorecard()
    records = as_records(work.mixed(), options.posts)
    burst = as_records(iter(work.reports), len(work.reports))
    rounds = [await _round(broker, records, burst, options, folder) for _ in range(options.rounds)]
    rate = {name: median(rates[name] for rates, _ in rounds) for name in rounds[0][0]}
    for name, value in rate.items():
        card.show(f"Posts/s: {name}", value)
    faust = rate["an empty Faust agent"]
    card.show("Through Kafka, times the empty agent", rate["Kafka"] / faust, least=4)
    card.show("Through Kafka, times Quix Streams", rate["Kafka"] / rate["Quix Streams"], least=2)
    card.show("Replay, times the empty agent", rate["replay"] / faust, least=8)
    card.show("Burst, times the empty agent", rate["Kafka, burst"] / faust, least=0.5)
    card.show("A worker's peak memory, MB", max(mb for _, mb in rounds), most=400)

    one, two = [await measures.through_kafka(broker, records, folder, n) for n in (1, 2)]
    card.show("Two workers, times one", two.posts_a_second / one.posts_a_second)
    card.show("Incidents with one worker", len(one.incidents), least=1)
    card.show("Incidents that differ with two", len(one.incidents ^ two.incidents), most=0)

    starts = [await measures.start_to_first_alert(broker, folder) for _ in range(3)]
    card.show("Start to first alert, s", median(starts), most=2)
    delays = await measures.alert_delays(broker, work.mixed(), options.live_seconds, folder)
    card.show("Alerts at 5,000 posts/s", len(delays), least=100)
    card.show("Deciding post to alert, median ms", 1000 * median(delays))
    card.show("Deciding post to alert, p99 ms", 1000 * quantiles(delays, n=100)[98], most=250)
    card.finish()


async def _round(
    broker: str, records: list[bytes], burst: list[bytes], options: argparse.Namespace, folder: Path
) -> tuple[dict[str, float], float]:
    """Every contender once, so that a noisy minute hits them alike. Also the peak memory."""
    few = records[:PEER_POSTS]
    async with new_topics(broker) as topics:
        await topics.send(POSTS, few)
        faust = measures.peer_rate(sys.executable, "empty_faust", topics, len(few), folder)
        quix = measures.peer_rate(options.quix_python, "quix_peer", topics, len(few), folder)
    steady, bursting = [await measures.through_kafka(broker, r, folder) for r in (records, burst)]
    rates = {
        "an empty Faust agent": faust,
        "Quix Streams": quix,
        "Kafka": steady.posts_a_second,
        "Kafka, burst": bursting.posts_a_second,
        "no broker, over HTTP": measures.over_http(records, Path(tempfile.mkdtemp(dir=folder))),
        "replay": measures.from_a_file(records, folder),
    }
    return rates, max(steady.megabytes, bursting.megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quix-python", type=lambda path: Path(path).absolute(), required=True)
    parser.add_argument("--ordinary", type=Path, nargs="*", default=[], help="everyday posts")
    parser.add_argument("--attacks", type=Path, nargs="*", default=[], help="recordings of attacks")
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--live-seconds", type=int, default=30)
    options = parser.parse_args()
    if not (options.ordinary and options.attacks):
        print("Invented text stands in for what --ordinary and --attacks do not give.")
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # It narrates each new topic.
    os.sched_setaffinity(0, os.sched_getaffinity(0) - {measures.CORE})
    work = load_workload(options.ordinary, options.attacks)
    print(f"{len(work.ordinary):,} ordinary texts and {len(work.reports):,} attack reports.")
    with tempfile.TemporaryDirectory() as folder, LocalKafka(Path(folder, "kafka")) as kafka:
        asyncio.run(measure(kafka.address, work, options, Path(folder)))


if __name__ == "__main__":
    main()
