"""The index files: zip archives of little-endian arrays, which load without being parsed."""

import zipfile
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from zlib import adler32, crc32

from detectors.errors import InputError

FORMAT = 1
DATA = Path(__file__).parent / "data"
VALUE_BITS = 24
_VALUE_MASK = (1 << VALUE_BITS) - 1
_BUCKETS, _BUCKET_SHIFT = 1 << 16, 48  # The top of a hash says where to start searching.

Columns = dict[str, "array[int]"]


def write_columns(path: Path, columns: Columns) -> None:
    """Each member is named for its column and its type. The same input gives the same bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.comment = str(FORMAT).encode()
        for name, column in columns.items():
            member = zipfile.ZipInfo(f"{name}.{column.typecode}")
            archive.writestr(member, column.tobytes(), zipfile.ZIP_DEFLATED, 9)


def read_columns(path: Path) -> Columns:
    try:
        with zipfile.ZipFile(path) as archive:
            if (version := int(archive.comment)) > FORMAT:
                raise InputError(f"{path} was built by a newer Tocsin (format {version}); upgrade.")
            members = map(Path, archive.namelist())
            return {m.stem: array(m.suffix[1:], archive.read(m.name)) for m in members}
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read the place index {path}: {error}. Reinstall it.") from error


def _slot(key: str) -> int:
    """A 40-bit hash, above the bits that hold a value."""
    raw = key.encode("utf-8", "replace")
    return (crc32(raw) << 8 | adler32(raw) >> 16 & 0xFF) << VALUE_BITS


def pack(name: str, pairs: Iterable[tuple[str, int]]) -> Columns:
    """The columns of a `Table`."""
    items = array("Q", sorted({_slot(key) | value for key, value in pairs}))
    starts = (bisect_left(items, bucket << _BUCKET_SHIFT) for bucket in range(_BUCKETS + 1))
    return {name: items, f"{name}_starts": array("I", starts)}


class Table:
    """Small numbers filed under strings, of which only the hashes are kept."""

    def __init__(self, name: str, columns: Columns) -> None:
        self._items, self._starts = columns[name], columns[f"{name}_starts"]

    def get(self, key: str) -> list[int]:
        """The numbers filed under a string, smallest first."""
        slot, items = _slot(key), self._items
        bucket = slot >> _BUCKET_SHIFT
        stop = self._starts[bucket + 1]
        at, values = bisect_left(items, slot, self._starts[bucket], stop), []
        while at < stop and (value := items[at] - slot) <= _VALUE_MASK:
            values.append(value)
            at += 1
        return values
