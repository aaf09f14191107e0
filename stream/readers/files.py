"""Open a file or standard input, compressed or not, as a stream of UTF-8 chunks."""

import codecs
import io
import itertools
import re
import select
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from xopen import xopen

from detectors.errors import InputError
from stream.readers import limits

CHUNK_BYTES = 1 << 19
PIPE_PATIENCE_SECONDS = 0.02

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LINE_END = re.compile(rb"\r\n?")
_JSON_DOCUMENT = re.compile(rb'\s*+(\[\s*+([{\[\]]|\Z)|\{[ \t]*\n|\{[^\n]*[,\[{]\n[ \t]+["{])')
# The first lines may be damaged, as when a file was cut out of a longer one.
_JSON_LINES = re.compile(rb'\s*+(\{|([^\n]*+\n){1,3}\{ ?")')

Form = Literal["json lines", "json document", "csv", "workbook"]


@dataclass
class Input:
    name: str
    form: Form
    head: bytes  # The start of the content; all of it, for a workbook.
    chunks: Iterator[bytes]  # The content from its start, with "\n" for every line end.

    @property
    def is_json(self) -> bool:
        return self.form in ("json lines", "json document")

    def look_ahead(self) -> Iterator[bytes]:
        """The first chunks, as many as one record can span. They stay in `chunks`."""
        self.chunks, ahead = itertools.tee(self.chunks)
        return itertools.islice(ahead, limits.MAX_PAGE_BYTES // CHUNK_BYTES)


@contextmanager
def open_input(path: Path, encoding: str | None) -> Iterator[Input]:
    """Open `path`, where - is standard input, and tell its form from its content."""
    piped = str(path) == "-"
    name = "Standard input" if piped else str(path)
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        yield _recognise(name, _unpacked(name, file), encoding)


def _recognise(name: str, chunks: Iterator[bytes], encoding: str | None) -> Input:
    first = next(chunks, b"")
    chunks = itertools.chain([first], chunks)
    if first.startswith((_ZIP, _OLD_EXCEL)):
        from stream.readers.archives import only_member, whole_archive

        archive = whole_archive(name, chunks)
        member = only_member(name, archive) if first.startswith(_ZIP) else None
        if member is None:
            return Input(name, "workbook", archive, iter(()))
        chunks = _within_expansion(name, member, len(archive))
    if encoding:
        chunks = _as_utf8(name, chunks, encoding)
    chunks = _with_plain_line_ends(chunks)
    head = _first_line_or_more(chunks).removeprefix(codecs.BOM_UTF8)
    if not head.strip():
        raise InputError(f"{name} is empty.")
    if head.count(b"\0", 0, 16) > 3:
        raise not_utf8(name, 1)
    return Input(name, _form(head), head, itertools.chain([head], chunks))


def not_utf8(name: str, line: int) -> InputError:
    return InputError(
        f"{name} is not UTF-8 text (see line {line}). Name its encoding: usually "
        "--encoding cp1252 for Excel's CSV, or --encoding utf-16 for its Unicode text."
    )


def _form(head: bytes) -> Form:
    if _JSON_DOCUMENT.match(head):
        return "json document"
    return "json lines" if _JSON_LINES.match(head) else "csv"


def _first_line_or_more(chunks: Iterator[bytes]) -> bytes:
    head = b""
    for chunk in chunks:
        head += chunk
        if b"\n" in head.lstrip() or len(head) >= CHUNK_BYTES:
            break
    return head


class _Feed(io.RawIOBase):
    """Counts what it reads, and gathers a pipe's small writes without holding them for long."""

    def __init__(self, file: Any) -> None:
        self.file = file
        self.count = 0
        self.gathers = not file.seekable() and sys.platform != "win32"

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = last = self.file.readinto1(buffer)
        deadline = time.monotonic() + PIPE_PATIENCE_SECONDS
        while self.gathers and last and filled < len(buffer) and self._ready_by(deadline):
            last = self.file.readinto1(memoryview(buffer)[filled:])
            filled += last
        self.count += filled
        return int(filled)

    def _ready_by(self, deadline: float) -> bool:
        left = deadline - time.monotonic()
        return left > 0 and bool(select.select([self.file], [], [], left)[0])


def _unpacked(name: str, file: Any) -> Iterator[bytes]:
    feed = _Feed(file)
    plain = io.BufferedReader(feed, CHUNK_BYTES)
    stream: Any = xopen(plain, "rb", threads=0)
    read = plain.read1 if stream is plain else stream.read
    size = 0
    while True:
        try:
            chunk = read(CHUNK_BYTES)
        except Exception as error:  # Each decompressor has errors of its own.
            raise InputError(f"{name} is damaged or cut short: {error}.") from error
        if not chunk:
            return
        size += len(chunk)
        _check_expansion(name, size, feed.count)
        yield chunk


def _within_expansion(name: str, chunks: Iterable[bytes], packed: int) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        _check_expansion(name, size, packed)
        yield chunk


def _check_expansion(name: str, size: int, packed: int) -> None:
    if size > max(limits.EXPANSION_GRACE_BYTES, packed * limits.MAX_EXPANSION):
        raise InputError(
            f"{name} grows more than {limits.MAX_EXPANSION} times when decompressed, "
            "which real data does not. If you trust it, decompress it first."
        )


def _as_utf8(name: str, chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)  # Refuses codecs that are not for text, as well as unknown ones.
        yield from (text.encode() for text in codecs.iterdecode(chunks, encoding))
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding. Try cp1252 or utf-16.") from error
    except UnicodeError as error:
        raise InputError(
            f"{name} is not in {encoding}. Leave out --encoding if it is UTF-8, or try latin-1."
        ) from error


def _with_plain_line_ends(chunks: Iterable[bytes]) -> Iterator[bytes]:
    split_pair = False
    for chunk in chunks:
        rest = chunk.removeprefix(b"\n") if split_pair else chunk
        split_pair = chunk.endswith(b"\r")
        yield _LINE_END.sub(b"\n", rest) if b"\r" in rest else rest


def whole_lines(chunks: Iterable[bytes], longest: int) -> Iterator[bytes]:
    """Recut chunks to end at line ends. Of a line past `longest`, only enough to tell is kept."""
    unfinished = bytearray()
    for chunk in chunks:
        end = chunk.rfind(b"\n") + 1
        if end:
            yield b"".join((unfinished, memoryview(chunk)[:end]))
            unfinished = bytearray(chunk[end:])
        elif len(unfinished) <= longest:
            unfinished += chunk
    if unfinished:
        yield bytes(unfinished) + b"\n"
