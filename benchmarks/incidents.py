"""Replay labelled recordings through the screener and tracker, and print the incident figures.

    python benchmarks/incidents.py FOLDER [--without MODELS] [--verbose]

docs/incidents.md describes the folder. With --without, each attack is screened by the model
MODELS/<attack>.npz, which was trained without it.
"""

import argparse
import csv
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from math import inf
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import msgspec
from xopen import xopen

from detectors.alerts import Alert
from detectors.classify import Classifier
from detectors.distance import km_between
from detectors.incidents import Tracker
from detectors.places import Locator
from detectors.records import Post
from detectors.screen import Screener

NEAR_KM = 50
FIRST_HOURS = timedelta(hours=12)
FIRST_POSTS = 4000
BACKGROUND_POSTS = 10_000
BATCH = 1000

Timeline = list[Alert]


class Line(msgspec.Struct):
    text: str
    created_at: datetime


class Undated(msgspec.Struct):
    text: str


class Attack(NamedTuple):
    name: str
    onset: datetime
    lat: float
    lon: float


class Finding(NamedTuple):
    """How one attack fared. Posts and minutes count from its recording's first post."""

    posts: float
    minutes: float
    extra: int
    alerts: int


class Stage:
    """Plays a recording among everyday posts."""

    def __init__(self, folder: Path, verbose: bool) -> None:
        with xopen(folder / "ordinary.jsonl.gz", "rb") as file:
            self._everyday = msgspec.json.Decoder(Undated).decode_lines(file.read())
        self._locator = Locator.load()
        self._verbose = verbose

    def play(self, name: str, lines: list[Line], classifier: Classifier) -> list[Timeline]:
        screener, tracker = Screener(classifier, self._locator), Tracker()
        timelines: dict[str | None, Timeline] = {}
        for posts, now in self._batches(name, lines):
            for alert in tracker.observe(screener.screen(posts)) + tracker.advance(now):
                timelines.setdefault(alert.incident_id, []).append(alert)
                if self._verbose:
                    print(f"    {alert.time:%F %R} {alert.status:9} {alert.headline}")
        return list(timelines.values())

    def _batches(self, name: str, lines: list[Line]) -> Iterator[tuple[list[Post], datetime]]:
        chance = random.Random(name)
        start = lines[0].created_at - timedelta(hours=1)
        span = lines[-1].created_at - start
        drawn = chance.sample(self._everyday, min(BACKGROUND_POSTS, len(self._everyday)))
        mixed = lines + [Line(post.text, start + span * chance.random()) for post in drawn]
        mixed.sort(key=lambda line: line.created_at)
        posts = [Post(str(n), line.text, line.created_at) for n, line in enumerate(mixed)]
        for first in range(0, len(posts), BATCH):
            yield posts[first : first + BATCH], mixed[first].created_at


def read_recording(path: Path) -> list[Line]:
    with xopen(path, "rb") as file:
        lines = msgspec.json.Decoder(Line).decode_lines(file.read())
    return sorted(lines, key=lambda line: line.created_at)


def read_attacks(path: Path) -> list[Attack]:
    with path.open(newline="", encoding="utf-8") as file:
        return [
            Attack(r["name"], datetime.fromisoformat(r["onset"]), float(r["lat"]), float(r["lon"]))
            for r in csv.DictReader(file)
        ]


def judge(attack: Attack, lines: list[Line], timelines: list[Timeline]) -> Finding:
    began = lines[0].created_at

    def is_the_attack(timeline: Timeline) -> bool:
        place = timeline[-1].place
        near = place and km_between(place.lat, place.lon, attack.lat, attack.lon) <= NEAR_KM
        return bool(near) and timeline[0].time >= began

    right = min(filter(is_the_attack, timelines), key=lambda t: t[0].time, default=None)
    if right is None:
        return Finding(inf, inf, len(timelines), 0)
    opened = right[0].time
    posts = sum(line.created_at <= opened for line in lines)
    return Finding(posts, (opened - began).total_seconds() / 60, len(timelines) - 1, len(right))


def measure_attacks(stage: Stage, folder: Path, without: Path | None) -> None:
    findings = []
    for attack in read_attacks(folder / "attacks.csv"):
        whole = read_recording(folder / "attacks" / f"{attack.name}.jsonl.gz")
        end = attack.onset + FIRST_HOURS
        lines = [line for line in whole if attack.onset <= line.created_at < end][:FIRST_POSTS]
        classifier = Classifier.load(model=without / f"{attack.name}.npz" if without else None)
        found = judge(attack, lines, stage.play(attack.name, lines, classifier))
        findings.append(found)
        print(
            f"  {attack.name}: after {found.posts} posts and {found.minutes:.1f} min; "
            f"{found.alerts} alerts; {found.extra} extra incidents"
        )
    hits = [finding for finding in findings if finding.alerts]
    print(f"Attacks found, ending within {NEAR_KM} km: {len(hits)} of {len(findings)}")
    print(f"Median posts before the alert: {median(f.posts for f in findings):g}")
    print(f"Median minutes from the first post: {median(f.minutes for f in findings):.1f}")
    print(f"Median alerts an attack: {median(f.alerts for f in findings):g}")
    print(f"Extra incidents an attack: {mean(f.extra for f in findings):.2f}")


def measure_silence(stage: Stage, folder: Path) -> None:
    classifier, counts = Classifier.load(), []
    for path in sorted(folder.glob("*.jsonl.gz")):
        counts.append(len(stage.play(path.name, read_recording(path), classifier)))
        if counts[-1]:
            print(f"  {path.name}: {counts[-1]} incidents")
    if counts:
        print(f"Incidents on {len(counts)} {folder.name} recordings: {sum(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure incidents on labelled recordings.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without", type=Path, help="folder of models, one for each attack")
    parser.add_argument("--verbose", action="store_true", help="print every alert")
    options = parser.parse_args()
    stage = Stage(options.folder, options.verbose)
    measure_attacks(stage, options.folder, options.without)
    for kind in ("quiet", "aftermath"):
        measure_silence(stage, options.folder / kind)


if __name__ == "__main__":
    main()
