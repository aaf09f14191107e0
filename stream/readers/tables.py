"""Any table as text, for callers that know their own columns."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from detectors.errors import InputError
from stream.readers import limits
from stream.readers.csv_sheet import CsvSheet
from stream.readers.files import Input, open_input
from stream.readers.json_records import enclosed, json_records, load_object
from stream.readers.names import bare
from stream.readers.rejects import RECORD_ERRORS, Rejected, explain
from stream.readers.sheets import LINE, Sheet


def open_sheet(source: Input, expect: Collection[str]) -> Sheet:
    """Find the header by the `expect`ed names, given as `bare` spells them."""
    if source.form == "workbook":
        from stream.readers.workbook_sheet import WorkbookSheet

        return WorkbookSheet(source, expect)
    return CsvSheet(source, expect)


def read_table(
    path: Path, *, encoding: str | None = None, expect: Collection[str] = ()
) -> pl.DataFrame:
    """Read CSV, a workbook or JSON whole: trimmed text, null blanks, lower-case column names.

    `expect` names some of the columns, to help find the header. A broken row is an error.
    """
    with open_input(path, encoding) as source:

        def refuse(rejected: Rejected) -> None:
            raise InputError(f"{source.name}, line {rejected.where}: {rejected.reason}.")

        if source.is_json:
            return _json_table(source)
        sheet = open_sheet(source, set(map(bare, expect)))
        blocks = [block.drop(LINE) for block in sheet.blocks(sheet.columns, refuse)]
    empty = pl.DataFrame(schema=dict.fromkeys(sheet.columns, pl.String))
    table = pl.concat([empty, *blocks]).select(pl.all().str.strip_chars())
    titled = zip(table, sheet.header, strict=True)
    return pl.DataFrame([column for column, title in titled if title or column.count()])


def as_text(value: Any) -> str | None:
    """A JSON value as a table's cell would hold it."""
    if value is None or isinstance(value, str):
        return (value or "").strip() or None
    return msgspec.json.encode(value).decode()


def _json_table(source: Input) -> pl.DataFrame:
    rows = [
        {key.strip().lower(): as_text(value) for key, value in record.items()}
        for record in _objects(source)
    ]
    schema = {name: pl.String for row in rows for name in row}
    if len(schema) > limits.MAX_COLUMNS:
        raise InputError(f"{source.name} has more than {limits.MAX_COLUMNS:,} columns.")
    return pl.DataFrame(rows, schema=schema)


def _objects(source: Input) -> Iterator[dict[str, Any]]:
    for lines, values in json_records(source):
        for line, value in zip(lines, values, strict=True):
            try:
                yield from enclosed(load_object(value, limits.MAX_PAGE_BYTES))
            except RECORD_ERRORS as error:
                raise InputError(f"{source.name}, line {line}: {explain(error)}.") from error
