"""Zip archives and workbooks, which have to be held whole."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from detectors.errors import InputError
from stream.readers import limits

_DATA_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson"}
_PIECE_BYTES = 1 << 20
# Tags that close themselves are only formatting, and are not loaded.
_CELL_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d[^>/]{0,300}>')
_ROW_NUMBER = re.compile(rb'row r="(\d{1,9})"[^>/]{0,300}>')


def whole_archive(name: str, chunks: Iterable[bytes]) -> bytes:
    content = io.BytesIO()
    for chunk in chunks:
        content.write(chunk)
        if content.tell() > limits.MAX_ARCHIVE_BYTES:
            raise _too_big(name, f"{limits.MAX_ARCHIVE_BYTES // limits.MB} MB")
    return content.getvalue()


def only_member(name: str, content: bytes) -> Iterator[bytes] | None:
    """The one data file in a zip archive, or None if the archive is a workbook."""
    with _zip_errors(name):
        archive = zipfile.ZipFile(io.BytesIO(content))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        _check_workbook(name, archive)
        return None
    files = [path for path in map(PurePosixPath, archive.namelist()) if path.name[:1] != "."]
    data = [path for path in files if path.suffix.lower() in _DATA_SUFFIXES]
    if len(data) != 1:
        raise InputError(f"{name} holds {len(data)} CSV or JSON files, not one. Unzip it first.")
    return _pieces(name, archive, str(data[0]))


def _pieces(name: str, archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    with _zip_errors(name), archive.open(member) as file:
        while piece := file.read(_PIECE_BYTES):
            yield piece


@contextmanager
def _zip_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError) as error:
        raise InputError(f"{name} is damaged, cut short or locked: {error}.") from error


def _check_workbook(name: str, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_WORKBOOK_BYTES:
        raise _too_big(name, f"{limits.MAX_UNPACKED_WORKBOOK_BYTES // limits.MB:,} MB unpacked")
    for member in archive.namelist():
        is_sheet = member.startswith("xl/worksheets/") and member.endswith(".xml")
        if is_sheet and _extent(_pieces(name, archive, member)) > limits.MAX_WORKBOOK_CELLS:
            raise _too_big(name, f"{limits.MAX_WORKBOOK_CELLS:,} cells, blank ones included")


def _extent(sheet: Iterable[bytes]) -> int:
    """Rows times columns. A sheet is loaded as a full grid, so one far cell can fill memory."""
    rows = 0
    columns = {b"A"}
    overlap = b""
    for piece in sheet:
        xml = overlap + piece
        rows = max([rows, *map(int, _ROW_NUMBER.findall(xml))])
        columns.update(_CELL_COLUMN.findall(xml))
        overlap = piece[-400:]
    return rows * max(map(_column_number, columns))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _too_big(name: str, limit: str) -> InputError:
    return InputError(f"{name} is past the limit of {limit}. Save it as CSV, which has no limit.")
