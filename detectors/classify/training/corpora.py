"""Turn a folder of public recordings into examples. docs/model-card.md gives its layout."""

import csv
import gzip
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from detectors.classify.features import CAUSES
from detectors.classify.lexicon import NORMAL
from detectors.classify.matching import Matcher
from detectors.classify.passages import Passage
from detectors.classify.training.example import Example
from detectors.classify.training.fitting import fold_of, wording
from detectors.errors import InputError
from detectors.records import Label

# The Kawarith recordings are licensed for non-commercial use, so they serve only for measuring.
_NEVER_FITTED = re.compile("kawarith|cairo|beirut")
# Of the mixed collections, these hold next to no reports of a new attack.
_MOSTLY_NORMAL = ("unscored/*semeval*", "unscored/*germanwings*", "unscored/*columbian*")
_FIRST_HOURS = timedelta(hours=12)
_MOST_INFERRED = 600  # From one attack, so that a long recording does not drown the others.
_PARTS = 20  # A collection of unrelated posts is held out in this many parts.


class Row(msgspec.Struct, gc=False):
    text: str
    created_at: datetime | None = None
    group: str = ""


class Corpora:
    def __init__(self, folder: Path, matcher: Matcher) -> None:
        if not (folder / "labelled.jsonl.gz").is_file():
            raise InputError(
                f"{folder} has no labelled.jsonl.gz; docs/model-card.md has the layout."
            )
        self._folder = folder
        self._matcher = matcher
        self.attacks = self._recordings("attacks/*")
        self.quiet = self._recordings("quiet/*")
        self.labelled = _read(folder / "labelled.jsonl.gz")
        self._home = {
            row.text: name for name, rows in (self.quiet | self.attacks).items() for row in rows
        }

    def recording_of(self, text: str) -> str:
        """Name the one recording that a text belongs to, however many files repeat it."""
        return self._home.get(text) or f"part {fold_of(text, _PARTS)}"

    def names(self) -> set[str]:
        """Give the words in the recordings' names, which no model may learn."""
        return {word for name in self.attacks | self.quiet for word in re.findall("[a-z]+", name)}

    def examples(self) -> list[Example]:
        """Sure labels come first, since the first of two copies is the one that is kept."""
        examples = [*self._labelled(), *self._early_reports(), *self._mostly_normal()]
        disasters = [e.text for e in examples if e.recording in self.quiet]
        disasters = [disasters[n] for n in self._matcher.candidates(disasters)]
        passages = self._matcher.passages(disasters)
        unclear = {t for t, p in zip(disasters, passages, strict=True) if _is_bare_explosion(p)}
        return [example for example in examples if example.text not in unclear]

    def _labelled(self) -> Iterator[Example]:
        for row in self.labelled:
            recording = self.recording_of(row.text)
            if not _NEVER_FITTED.search(recording):
                label: Label = "attack" if row.group == "attack" else "normal"
                yield Example(row.text, label, recording, doubtful=row.group == "ordinary")

    def _early_reports(self) -> Iterator[Example]:
        """In an attack's first hours, a post with two kinds of keyword is very likely about it."""
        with (self._folder / "attacks.csv").open(encoding="utf-8-sig") as file:
            onsets = {
                row["name"]: datetime.fromisoformat(row["onset"]) for row in csv.DictReader(file)
            }
        for name, rows in self.attacks.items():
            if _NEVER_FITTED.search(name):
                continue
            start, end = onsets[name], onsets[name] + _FIRST_HOURS
            texts = [row.text for row in rows if row.created_at and start <= row.created_at < end]
            passages = self._matcher.passages(texts)
            reports = {wording(p): t for t, p in zip(texts, passages, strict=True) if _is_report(p)}
            for text in list(reports.values())[:: len(reports) // _MOST_INFERRED + 1]:
                yield Example(text, "attack", name, weight=0.5, doubtful=True)

    def _mostly_normal(self) -> Iterator[Example]:
        collections = [*self.quiet.values(), _read(self._folder / "ordinary.jsonl.gz")]
        for pattern in _MOSTLY_NORMAL:
            collections += self._recordings(pattern).values()
        for rows in collections:
            for row in rows:
                yield Example(row.text, "normal", self.recording_of(row.text), 0.5, doubtful=True)

    def _recordings(self, pattern: str) -> dict[str, list[Row]]:
        """Two corpora's files on one event (`corpus.event.jsonl.gz`) make one recording."""
        recordings: dict[str, list[Row]] = {}
        for path in sorted(self._folder.glob(f"{pattern}.jsonl.gz")):
            recordings.setdefault(recording_name(path.name), []).extend(_read(path))
        return recordings


def recording_name(file_name: str) -> str:
    return file_name.removesuffix(".jsonl.gz").rpartition(".")[2].lower()


def _read(path: Path) -> list[Row]:
    try:
        return msgspec.json.Decoder(Row).decode_lines(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error


def _is_report(passage: Passage) -> bool:
    kinds = {keyword.concept for keyword in passage.keywords.values() if keyword.opens_gate}
    return len(kinds) >= 2 and all(k.category != NORMAL for k in passage.keywords.values())


def _is_bare_explosion(passage: Passage) -> bool:
    """With no cause named, it reads like a bombing's first reports, so it teaches nothing."""
    return "BLAST" in passage.terms and CAUSES.isdisjoint(passage.terms)
