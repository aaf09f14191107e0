"""Events from files, topics and HTTP: Tocsin's own, or rows of the GTD, ACLED, UCDP or RAND."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from detectors.errors import InputError
from detectors.event_table import SCHEMA, to_table
from detectors.events import Event
from stream.readers import limits
from stream.readers.day_order import with_day_order
from stream.readers.event_formats import COLUMN_NAMES, Format, describes_events, event_columns
from stream.readers.event_rows import Converter
from stream.readers.files import Input, open_input
from stream.readers.json_records import decode_file, enclosed, load_object
from stream.readers.rejects import RECORD_ERRORS, OnBad, Rejected, explain, usable
from stream.readers.sheets import LINE, reject_row
from stream.readers.spellings import with_one_spelling
from stream.readers.tables import as_text, open_sheet
from stream.readers.times import day_exists

BLOCK_ROWS = 20_000
BATCH_EVENTS = 5_000
_HXL_TAG = r"^\s*#[a-z]\w*(\s*\+\w+)*\s*$"

Numbered = list[tuple[int, Event]]


class _Own(Event, forbid_unknown_fields=True):
    """A UCDP row has an id, a year and a country too. Its other fields give it away."""


_decode_own = msgspec.json.Decoder(_Own).decode


def decode_events(values: Sequence[bytes]) -> tuple[list[Event], list[Rejected]]:
    """Each value gives exactly one event or one reject; both in order."""
    return _decode(values, twins=None)


def read_events(path: Path, on_bad: OnBad, *, encoding: str | None = None) -> Iterator[list[Event]]:
    """Stream a file of events in any form, in batches."""
    with open_input(path, encoding) as source:
        yield from events_from(source, on_bad)


def events_from(source: Input, on_bad: OnBad) -> Iterator[list[Event]]:
    if source.is_json:
        decode = partial(_decode_enclosed, twins=Counter[str]())
        return usable(source.name, "events", partial(decode_file, source, decode), on_bad)
    blocks = _table_blocks(source, on_bad)
    return (_as_events(part) for block in blocks for part in block.iter_slices(BATCH_EVENTS))


def read_event_table(path: Path, on_bad: OnBad, *, encoding: str | None = None) -> pl.DataFrame:
    """Read a whole file as the event table. Of records with the same id, the last one stays."""
    with open_input(path, encoding) as source:
        if source.is_json:
            blocks = list(map(to_table, events_from(source, on_bad)))
        else:
            blocks = [block.select(*SCHEMA) for block in _table_blocks(source, on_bad)]
    return with_one_spelling(pl.concat(blocks).filter(pl.col("id").is_last_distinct()).rechunk())


def _as_events(table: pl.DataFrame) -> list[Event]:
    return [Event(*row) for row in table.select(*SCHEMA, "exercise").iter_rows()]


def _table_blocks(source: Input, on_bad: OnBad) -> Iterator[pl.DataFrame]:
    return usable(source.name, "events", partial(_convert_table, source), on_bad)


def _convert_table(source: Input, on_bad: OnBad) -> Iterator[pl.DataFrame]:
    sheet = open_sheet(source, COLUMN_NAMES)
    if not describes_events(tuple(sheet.columns)):
        raise InputError(
            f"{source.name} is not a table of events, as the GTD, ACLED, UCDP and RAND "
            f"publish them. {sheet.describe()}"
        )
    format, columns = event_columns(tuple(sheet.columns))
    # Spreadsheets separate with semicolons where the comma is taken for decimals.
    converter = Converter(format, columns, "," if sheet.separator == ";" else None, Counter())
    blocks = sheet.blocks(list(dict.fromkeys(columns.values())), on_bad, BLOCK_ROWS)
    dated = with_day_order(source.name, _untagged(blocks), columns.get("date"), format.usual_order)
    for block, order in dated:
        table, faults = converter.convert(block.select(**columns), order)
        for index, fault in sorted(faults.items()):
            row = block.row(index, named=True)
            on_bad(reject_row(row.pop(LINE), fault, row))
        yield table


def _untagged(blocks: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Drop the row of HXL tags, such as #date+year, that HDX puts below a header."""
    for block in blocks:
        tags = block.head(1).select(pl.exclude(LINE).str.contains(_HXL_TAG).fill_null(True))
        yield block.slice(1) if len(tags) and all(tags.row(0)) else block


def _decode_enclosed(
    values: Sequence[bytes], twins: Counter[str]
) -> tuple[list[Event], list[Rejected]]:
    """In a file, one value may be an API's page of many records."""
    parts = [(index, part) for index, value in enumerate(values) for part in _records_in(value)]
    events, rejects = _decode([part for _, part in parts], twins)
    return events, [replace(rejected, where=parts[rejected.where][0]) for rejected in rejects]


def _records_in(value: bytes) -> list[bytes]:
    if b"[" in value:
        with suppress(*RECORD_ERRORS):  # It fails again when it is decoded, and is reported then.
            records = enclosed(load_object(value, limits.MAX_PAGE_BYTES))
            return list(map(msgspec.json.encode, records))
    return [value]


def _decode(
    values: Sequence[bytes], twins: Counter[str] | None
) -> tuple[list[Event], list[Rejected]]:
    events: Numbered = []
    faults: list[tuple[int, str]] = []
    raw: dict[Format, list[tuple[int, dict[str, str | None]]]] = defaultdict(list)
    for index, value in enumerate(values):
        if event := _own_event(value):
            events.append((index, event))
            continue
        try:
            format, cells = _cells(load_object(value, limits.MAX_RECORD_BYTES))
            raw[format].append((index, cells))
        except RECORD_ERRORS as error:
            faults.append((index, explain(error)))
    for format, records in raw.items():
        indexes, rows = zip(*records, strict=True)
        cells_table = pl.DataFrame(rows, schema={name: pl.String for row in rows for name in row})
        converter = Converter(format, format.columns, ".", twins)
        table, bad = converter.convert(cells_table, None)
        events += zip((indexes[row] for row in table["row"]), _as_events(table), strict=True)
        faults += ((indexes[row], fault) for row, fault in bad.items())
    events.sort(key=lambda numbered: numbered[0])
    rejects = [Rejected(index, fault, values[index]) for index, fault in sorted(faults)]
    return [event for _, event in events], rejects


def _own_event(value: bytes) -> Event | None:
    """The quick route, for a record that is already a sound `Event`."""
    try:
        own = _decode_own(value)
    except RECORD_ERRORS:
        return None
    if len(value) > limits.MAX_TEXT_CHARS:
        return None
    if own.day and not (own.month and (own.day <= 28 or day_exists(own.year, own.month, own.day))):
        return None
    return Event(*msgspec.structs.astuple(own))


def _cells(record: dict[str, Any]) -> tuple[Format, dict[str, str | None]]:
    if not describes_events(tuple(record)):
        raise ValueError("it is not an event, or a row of the GTD, ACLED, UCDP or RAND")
    format, columns = event_columns(tuple(record))
    for column in columns.values():
        if isinstance(record[column], list | dict):
            raise ValueError(f"{column}: it must be one value, not a list or an object")
    return format, {field: as_text(record[column]) for field, column in columns.items()}
