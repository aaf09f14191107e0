"""Read the files of the labelling commands, whose columns say what kind they are."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import polars as pl

from batch.labels import tables
from batch.labels.records import record_task
from batch.labels.task import Task
from stream.readers.event_formats import COLUMN_NAMES, describes_events
from stream.readers.files import open_input
from stream.readers.tables import open_sheet, read_table
from tocsin.inputs import events_in
from tocsin.output import tell

_OWN_COLUMNS = ("id", "label", "source", "target", "kind")


def relations_to_label(file: Path, multi_label: bool, encoding: str | None) -> Task:
    return tables.relation_task(_table(file, encoding), multi_label)


def events_to_label(file: Path, links: Path | None, encoding: str | None) -> Task:
    with _rereadable(file) as path:
        if _holds_records(_columns(path, encoding)):
            task = record_task(events_in(path, encoding))
        else:
            task = tables.event_task(_table(path, encoding))
    if links:
        task, strays = tables.with_links(task, _table(links, encoding))
        if strays:
            tell(f"Links to an id that no event has are left out ({strays:,}).")
    return task


def either_to_label(file: Path, links: Path | None, encoding: str | None) -> Task:
    with _rereadable(file) as path:
        if {"source", "target", "label"} <= set(_columns(path, encoding)) and not links:
            return relations_to_label(path, False, encoding)
        return events_to_label(path, links, encoding)


def _holds_records(columns: list[str]) -> bool:
    return "label" not in columns and describes_events(tuple(columns))


def _table(file: Path, encoding: str | None) -> pl.DataFrame:
    return read_table(file, encoding=encoding, expect=_OWN_COLUMNS)


def _columns(file: Path, encoding: str | None) -> list[str]:
    with open_input(file, encoding) as source:
        if not source.is_json:
            return open_sheet(source, {*_OWN_COLUMNS, *COLUMN_NAMES}).columns
    return _table(file, encoding).columns  # JSON has no header to look at.


@contextmanager
def _rereadable(file: Path) -> Iterator[Path]:
    """The file is opened once for its header and once for its rows, which a pipe cannot be."""
    if str(file) != "-" and not file.is_fifo():
        yield file
        return
    with ExitStack() as stack:
        pipe = sys.stdin.buffer if str(file) == "-" else stack.enter_context(file.open("rb"))
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "piped-input"
        with copy.open("wb") as kept:
            shutil.copyfileobj(pipe, kept)
        yield copy
