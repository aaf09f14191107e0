"""Cut JSON Lines, arrays and indented JSON into records, without parsing them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from detectors.errors import InputError
from stream.readers import limits
from stream.readers.files import Input, whole_lines
from stream.readers.rejects import OnBad, Rejected

Decoded = TypeVar("Decoded")
Records = tuple[Sequence[int], list[bytes]]  # The line where each starts, and the records.

# Everything up to the next bracket outside a string. It is possessive, so it never backtracks.
_NEXT_BRACKET = re.compile(rb'(?:[^"{}\[\]]++|"(?:[^"\\]++|\\.)*+")*+([{}\[\]])', re.DOTALL)
# Where APIs and exports put their list of records.
_ENVELOPES = ("data", "posts", "tweets", "statuses", "events", "Result", "results", "items")


def decode_file(
    source: Input,
    decode: Callable[[Sequence[bytes]], tuple[Decoded, list[Rejected]]],
    on_bad: OnBad,
) -> Iterator[Decoded]:
    """Run `decode` on each batch of records, and report its rejects by their lines."""
    for lines, values in json_records(source):
        decoded, rejects = decode(values)
        for rejected in rejects:
            on_bad(replace(rejected, where=lines[rejected.where]))
        yield decoded


def json_records(source: Input) -> Iterator[Records]:
    return _lines(source.chunks) if source.form == "json lines" else _elements(source)


def load_object(value: bytes, longest: int) -> dict[str, Any]:
    if len(value) > longest:
        raise ValueError(f"the record is longer than {longest:,} bytes")
    if not value.strip():
        raise ValueError("the record is empty")
    try:
        record = msgspec.json.decode(value)
    except msgspec.DecodeError as error:
        value.decode()  # If this fails too, the encoding is the better explanation.
        raise ValueError(f"it is not valid JSON ({error})") from None
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    return record


def enclosed(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The records inside an envelope such as {"data": [...]}, or else the record itself."""
    if "id" not in record and "text" not in record:
        for key in _ENVELOPES:
            inner = record.get(key)
            if isinstance(inner, list) and all(isinstance(item, dict) for item in inner):
                return inner
    return [record]


def _lines(chunks: Iterable[bytes]) -> Iterator[Records]:
    first = 1
    for block in whole_lines(chunks, limits.MAX_PAGE_BYTES):
        if block.isspace():
            first += block.count(b"\n")
            continue
        values = block.split(b"\n")[:-1]
        lines = range(first, first + len(values))
        first += len(values)
        if all(map(bytes.strip, values)):
            yield lines, values
        else:
            filled = [index for index, value in enumerate(values) if value.strip()]
            yield [lines[index] for index in filled], [values[index] for index in filled]


def _elements(source: Input) -> Iterator[Records]:
    cutter = _Cutter()
    for chunk in source.chunks:
        yield cutter.feed(chunk)
        if len(cutter.unfinished) > limits.MAX_PAGE_BYTES:
            raise InputError(
                f"{source.name}, line {cutter.line}: a JSON value is broken, or longer than "
                f"{limits.MAX_PAGE_BYTES // limits.MB} MB. Save it with one record on each line."
            )
    if rest := cutter.unfinished.strip(b", \t\n"):
        yield [cutter.line], [rest]


class _Cutter:
    """Finds the outermost objects of a document. Stray text between them is a record too."""

    def __init__(self) -> None:
        self.unfinished = b""
        self.line = 1  # Where `unfinished` starts.
        self._scanned = 0
        self._depth = 0

    def feed(self, chunk: bytes) -> Records:
        text, start = self.unfinished + chunk, 0
        lines, values = [], []
        for end in self._cuts(text):
            piece = text[start:end]
            if value := piece.strip(b"[], \t\n"):
                lines.append(self.line + piece.count(b"\n", 0, piece.index(value[:1])))
                values.append(value)
            self.line += piece.count(b"\n")
            start = end
        self.unfinished = text[start:]
        self._scanned -= start
        return lines, values

    def _cuts(self, text: bytes) -> Iterator[int]:
        while match := _NEXT_BRACKET.match(text, self._scanned):
            self._scanned = end = match.end()
            if self._depth:
                self._depth += 1 if match[1] in b"{[" else -1
                if not self._depth:
                    yield end
            elif match[1] == b"{":
                self._depth = 1
                yield end - 1
            else:
                yield end
