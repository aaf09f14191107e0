"""The index files: zip archives of little-endian arrays, which load without being parsed."""

import zipfile
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from zlib import adler32, crc32

from detectors.errors import InputError

FORMAT = 1
DATA = Path(__file__).parent / "data"
VALUE_BITS = 24
_VALUE_MASK = (1 << VALUE_BITS) - 1


def write_columns(path: Path, columns: Mapping[str, "array[int]"]) -> None:
    """Each member is named for its column and its type. The same input gives the same bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.comment = str(FORMAT).encode()
        for name, column in columns.items():
            member = zipfile.ZipInfo(f"{name}.{column.typecode}")
            archive.writestr(member, column.tobytes(), zipfile.ZIP_DEFLATED, 9)


def read_columns(path: Path) -> dict[str, "array[int]"]:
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
    raw = key.encode(errors="replace")
    return (crc32(raw) << 8 | adler32(raw) >> 16 & 0xFF) << VALUE_BITS


def pack(pairs: Iterable[tuple[str, int]]) -> "array[int]":
    """File small numbers under strings. Only the strings' hashes are kept."""
    return array("Q", sorted({_slot(key) | value for key, value in pairs}))


def look_up(table: Sequence[int], key: str) -> list[int]:
    """The numbers that `pack` filed under a string, smallest first."""
    slot = _slot(key)
    at, values = bisect_left(table, slot), []
    while at < len(table) and (value := table[at] - slot) <= _VALUE_MASK:
        values.append(value)
        at += 1
    return values
