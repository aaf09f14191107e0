"""CSV with any usual separator, in blocks.

Polars parses a block in which every row is well formed. It would pad a short row and misread
a stray quote in silence, so any other block goes row by row through the csv module.
"""

import csv
import io
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from stream.readers import limits
from stream.readers.files import Input, not_utf8, whole_lines
from stream.readers.rejects import OnBad, Rejected
from stream.readers.sheets import LINE, Sheet, find_header

SEPARATORS = ",;\t|"
_WIDEST_FOR_POLARS = 400  # The pattern that checks a block grows with the row.

csv.field_size_limit(limits.MAX_RECORD_BYTES)


class CsvSheet(Sheet):
    separator: str

    def __init__(self, source: Input, expect: Collection[str]) -> None:
        self._source = source
        top = _top_lines(source)
        guesses = [_guess(top, separator, expect) for separator in SEPARATORS]
        _, self.separator, header, self._header_lines = max(guesses, key=lambda guess: guess[0])
        super().__init__(source.name, header)
        # As typed by hand: "id, date, text".
        self._padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])

    def _blocks(self, wanted: Sequence[str], on_bad: OnBad) -> Iterator[pl.DataFrame]:
        picks = {name: self.columns.index(name) for name in wanted}
        line, unfinished = self._header_lines + 1, ""
        for text in self._texts():
            text = unfinished + text
            block, unfinished = self._regular(text, line, picks) or self._irregular(
                text, line, picks, on_bad, last=False
            )
            line += text.count("\n") - unfinished.count("\n")
            yield block
        if unfinished:
            yield self._irregular(unfinished, line, picks, on_bad, last=True)[0]

    def _texts(self) -> Iterator[str]:
        """Runs of whole lines, from below the header."""
        line, skip = 1, self._header_lines
        for chunk in whole_lines(self._source.chunks, limits.MAX_RECORD_BYTES):
            *skipped, text = _decode(self.name, chunk, line).split("\n", skip)
            skip -= len(skipped)
            line += chunk.count(b"\n")
            if text:
                yield text

    def _regular(
        self, text: str, line: int, picks: dict[str, int]
    ) -> tuple[pl.DataFrame, str] | None:
        """The rows and the unfinished rest, or None unless every row is well formed."""
        if self._padded or len(self.columns) not in range(2, _WIDEST_FOR_POLARS):
            return None
        lines = pl.Series([text[:-1]]).str.split("\n").explode()
        quotes = lines.str.count_matches('"', literal=True).cum_sum()
        ends = (quotes % 2 == 0).arg_true()
        if ends.is_empty() or (lines.str.len_bytes() > limits.MAX_RECORD_BYTES).any():
            return None
        rest = "".join(f"{unfinished}\n" for unfinished in lines[ends[-1] + 1 :])
        rows = text[: len(text) - len(rest)]
        gap = re.escape(self.separator).replace("\\\t", "\t")
        cell = rf'(?:"(?:[^"]|"")*"|[^"\n{gap}]*)'
        well_formed = rf"\A(?:{cell}(?:{gap}{cell}){{{len(self.columns) - 1}}}\n)*\z"
        if not _could_be_row([rest]) or not pl.Series([rows]).str.contains(well_formed).item():
            return None
        block = pl.read_csv(
            rows.encode(),
            has_header=False,
            separator=self.separator,
            schema=dict.fromkeys(self.columns, pl.String),
            columns=sorted(picks.values()),
        )
        starts = (ends.cast(pl.Int64) + 1).shift(1, fill_value=0) + line
        return pl.DataFrame([*(block[name] for name in picks), starts.alias(LINE)]), rest

    def _irregular(
        self, text: str, line: int, picks: dict[str, int], on_bad: OnBad, last: bool
    ) -> tuple[pl.DataFrame, str]:
        lines = io.StringIO(text, newline="\n").readlines()
        rows, rest = [], ""
        for index, cells in self._records(lines, last):
            if cells is None:
                rest = "".join(lines[index:])
            elif fault := cells if isinstance(cells, str) else self._misfit(cells):
                on_bad(Rejected(line + index, fault, lines[index].rstrip("\n").encode()))
            elif len(cells) >= len(self.columns):
                rows.append([*(cells[pick] for pick in picks.values()), line + index])
        schema = {**dict.fromkeys(picks, pl.String()), LINE: pl.Int64()}
        return pl.DataFrame(rows, schema=schema, orient="row"), rest

    def _records(
        self, lines: list[str], last: bool
    ) -> Iterator[tuple[int, list[str] | str | None]]:
        """Each record's first line with its cells, its fault, or None if it is still open."""
        start = 0
        while start < len(lines):
            following = (lines[index] for index in range(start, len(lines)))
            reader = self._reader(following)
            try:
                cells = next(reader)
            except csv.Error:
                cells = None
            end = start + reader.line_num
            if len(lines[start]) > limits.MAX_RECORD_BYTES:
                end = start + 1
                yield start, self._alone(lines[start])
            elif cells is not None and (end == start + 1 or not self._misfit(cells)):
                yield start, cells
            elif not last and cells is None and end == len(lines) and _could_be_row(lines[start:]):
                yield start, None
            else:
                # A stray quote must not swallow the rows below, so read each line by itself.
                end = max(start + 1, end - 1)
                yield from ((index, self._alone(lines[index])) for index in range(start, end))
            start = end

    def _reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self._padded, strict=True
        )

    def _alone(self, line: str) -> list[str] | str:
        if len(line) > limits.MAX_RECORD_BYTES:
            return f"the row is longer than {limits.MAX_RECORD_BYTES:,} bytes"
        try:
            return list(next(self._reader([line])))
        except csv.Error:
            if line.count('"') % 2:
                return "a quotation mark is not closed"
            return line.rstrip("\n").split(self.separator)  # Some tools never quote.

    def _misfit(self, cells: list[str]) -> str | None:
        width = len(self.columns)
        spare = cells if len(cells) < width else cells[width:]
        if any(map(str.strip, spare)):
            return f"the row has {len(cells)} cells, but the header has {width}"
        return None


def _could_be_row(lines: Sequence[str]) -> bool:
    return sum(map(len, lines)) <= limits.MAX_RECORD_BYTES


def _decode(name: str, chunk: bytes, line: int) -> str:
    try:
        return chunk.decode()
    except UnicodeDecodeError as error:
        raise not_utf8(name, line + chunk.count(b"\n", 0, error.start)) from None


def _top_lines(source: Input) -> list[str]:
    head = source.head[: source.head.rfind(b"\n") + 1] or source.head[: limits.MAX_RECORD_BYTES]
    return io.StringIO(_decode(source.name, head, 1), newline="\n").readlines()


def _guess(
    lines: list[str], separator: str, expect: Collection[str]
) -> tuple[tuple[int, int, int], str, list[str], int]:
    """How well `separator` fits, then the header that it gives and the line where that ends."""
    reader = csv.reader(lines, delimiter=separator)
    rows, ends = [], []
    try:
        for row in itertools.islice(reader, limits.MAX_TITLE_ROWS + 1):
            rows.append(row[: limits.MAX_COLUMNS + 1])
            ends.append(reader.line_num)
    except csv.Error:
        pass  # An overlong cell, which is reported when its row is read.
    if not rows:
        return (0, 0, 0), separator, [], 0
    index, known = find_header(rows, expect)
    width = len(rows[index])
    alike = sum(len(row) == width for row in rows) if width > 1 else 0
    return (known, alike, width), separator, rows[index], ends[index]
