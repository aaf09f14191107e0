"""The posts that every contender gets."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import count, islice
from pathlib import Path

import msgspec

from benchmarks import invented
from detectors.classify import Classifier
from detectors.records import Post
from tocsin.inputs import posts_in

POSTS_A_SECOND = 100  # In event time.
INVENTED_REPORTS = 30_000


@dataclass
class Workload:
    ordinary: list[str]
    reports: list[str]  # Distinct texts that the classifier takes for attack reports.

    def mixed(self) -> Iterator[str]:
        """One report in a hundred. No text comes twice: when a list runs out, it is numbered."""
        ordinary, reports = _endless(self.ordinary), _endless(self.reports)
        while True:
            yield from islice(ordinary, 99)
            yield next(reports)


def _endless(texts: Sequence[str]) -> Iterator[str]:
    yield from texts
    for turn in count(1):
        yield from (f"{text} x{turn}" for text in texts)


def load_workload(ordinary: Sequence[Path], attacks: Sequence[Path]) -> Workload:
    candidates = _texts(attacks) or _invented_reports()
    flagged = Classifier.load().screen(candidates)
    reports = [candidates[index] for index, reading in flagged if reading.label != "normal"]
    return Workload(_texts(ordinary) or invented.CHATTER, reports)


def _texts(files: Sequence[Path]) -> list[str]:
    posts = (post for file in files for batch in posts_in(file, None) for post in batch)
    return list(dict.fromkeys(post.text for post in posts))


def _invented_reports() -> list[str]:
    rng = random.Random(0)
    return [
        f"{rng.choice(invented.REPORTS).format(rng.choice(invented.CITIES))} x{n}"
        for n in range(INVENTED_REPORTS)
    ]


def as_records(texts: Iterator[str], total: int, first: int = 0) -> list[bytes]:
    step = timedelta(seconds=1 / POSTS_A_SECOND)
    numbered = enumerate(islice(texts, total), first)
    return [msgspec.json.encode(Post(str(n), t, invented.START + n * step)) for n, t in numbered]
