"""Time every command and HTTP route on an input and on a tenth of it; exit 1 past twelve times.

python -m benchmarks.interfaces POSTS EVENTS
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat

import msgspec
import polars as pl

from benchmarks import invented
from benchmarks.scorecard import Scorecard
from benchmarks.service import TOCSIN, Service, wait_for
from detectors.alerts import Alert, Evidence
from detectors.records import Place
from stream.decoding import dead_letter
from stream.store import Store
from stream.topics import POSTS
from tocsin.inputs import events_in, posts_in

MOST_GROWTH = 12
ROUTE_RUNS = 9
ALERTS, LETTERS, RELATIONS, LABELLED = 50_000, 5_000, 8_000, 20_000  # At full size.

COMMANDS = [
    "--help",
    "classify posts.jsonl",
    "locate posts.jsonl",
    "replay posts.jsonl",
    "train labelled.csv --out model.npz",
    "evaluate posts labelled.csv",
    "rank events.csv",
    "links events.csv --relation city",
    "forecast events.csv",
    "grade events.csv",
    "label events events.csv",
    "label relations relations.csv",
    "evaluate links events.csv",
    "evaluate forecast events.csv",
    "evaluate grades events.csv",
    "evaluate labels relations.csv",
    "replay events.csv",
    "alerts --data-dir tocsin-data",
    "dead-letters",
]
ROUTES = [
    "/",
    "/metrics",
    "/api/status",
    "/api/alerts",
    "/api/current",
    "/api/incidents",
    "/api/incidents/7",
    "/api/alerts.csv",
    "/api/alerts.geojson",
    "/api/cap.atom",
    "/api/labels.csv",
    "/api/dead-letters",
    *(f"/api/results/{name}" for name in ("rank", "links", "risk", "grades", "types")),
]


def write_inputs(folder: Path, posts: Path, events: Path, step: int) -> None:
    """Every `step`th post and event, and invented data of the other kinds in proportion."""
    kept = [post for batch in posts_in(posts, None) for post in batch][::step]
    (folder / "posts.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(kept))
    events_in(events, None).gather_every(step).write_csv(folder / "events.csv")
    labelled = [(post.text, "normal") for post in kept[: LABELLED // step]]
    labelled += [(p.text, "attack") for city in invented.CITIES for p in invented.attack(city)]
    pl.DataFrame(labelled, ["text", "label"], orient="row").write_csv(folder / "labelled.csv")
    pl.DataFrame(_relations(RELATIONS // step)).write_csv(folder / "relations.csv")
    (folder / "tocsin-data").mkdir()
    with closing(Store(folder / "tocsin-data" / "tocsin.db")) as store:
        store.add_alerts([_alert(n) for n in range(ALERTS // step)])
        letters = [dead_letter(POSTS, str(n), "invented", b"{") for n in range(LETTERS // step)]
        store.add_dead_letters(letters)


def _relations(count: int) -> Iterator[dict[str, object]]:
    rng = random.Random(0)
    for number in range(count):
        circle = number // 40
        source, target = (f"{circle}-{member}" for member in rng.sample(range(15), 2))
        label = ("family", "colleague", "contact")[circle % 3] if number % 2 else None
        yield {"source": source, "target": target, "label": label, "noise": rng.random()}


def _alert(number: int) -> Alert:
    return Alert(
        id=str(number),
        kind="incident",
        incident_id=str(number // 5),
        status="updated",
        time=invented.START,
        headline="An invented incident",
        reason="It is invented.",
        severity="serious",
        place=Place("Lahore", "PK", 31.56, 74.35),
        evidence=[Evidence(str(number), invented.START, 0.9, t) for t in invented.REPORTS[:4]],
    )


def jobs(folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    for words in COMMANDS:
        command = [*TOCSIN, *words.split()]
        yield words, partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
    with Service(folder, "run") as daemon:
        for file in ("posts.jsonl", "events.csv"):
            command = [*TOCSIN, "replay", file, "--url", daemon.url]
            send = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
            yield f"replay {file} --url (POST)", send
        wait_for(lambda: _analysed(daemon), pause=1)
        for route in ROUTES:
            yield f"GET {route}", partial(daemon.get, route)


def _analysed(daemon: Service) -> bool:
    batch = json.loads(daemon.get("/api/status"))["batch"]
    return bool(batch) and all(run["state"] == "ok" for run in batch["runs"])


def timings(posts: Path, events: Path, step: int) -> dict[str, float]:
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), posts, events, step)
        for name, job in jobs(Path(folder)):
            # A route takes milliseconds, so one timing would be mostly noise.
            runs = ROUTE_RUNS if name.startswith("GET") else 1
            seconds[name] = median(repeat(job, number=1, repeat=runs))
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", type=Path)
    parser.add_argument("events", type=Path)
    options = parser.parse_args()
    tenth, whole = (timings(options.posts, options.events, step) for step in (10, 1))
    card = Scorecard()
    for name, seconds in whole.items():
        title = f"{name:38} {tenth[name]:7.3f} s {seconds:7.3f} s"
        card.show(title, seconds / tenth[name], most=MOST_GROWTH)
    card.finish()


if __name__ == "__main__":
    main()
