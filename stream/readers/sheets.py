"""What CSV files and workbooks share: a header somewhere near the top, then rows of text."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence

import msgspec
import polars as pl

from detectors.errors import InputError
from stream.readers import limits
from stream.readers.names import bare
from stream.readers.rejects import OnBad, Rejected, shown

LINE = "Line"  # The column of line numbers. Its capital sets it apart from a file's own columns.
_MOST_JOINED = 64  # Keeps a block small when its rows are long.


class Sheet(ABC):
    separator: str | None = None

    def __init__(self, name: str, header: Sequence[str | None]) -> None:
        if len(header) > limits.MAX_COLUMNS:
            raise InputError(f"{name} has more than {limits.MAX_COLUMNS:,} columns.")
        self.name = name
        self.header = [(cell or "").strip() for cell in header]
        self.columns = column_names(self.header)

    @abstractmethod
    def _blocks(self, wanted: Sequence[str], on_bad: OnBad) -> Iterator[pl.DataFrame]: ...

    def blocks(self, wanted: Sequence[str], on_bad: OnBad, rows: int = 1) -> Iterator[pl.DataFrame]:
        """The wanted columns and LINE, with blanks null. Rows that hold no data are left out.

        A block is held back until it has that many `rows`, which spreads each one's fixed cost.
        """
        titles = dict(zip(self.columns, self.header, strict=True))
        cells = [pl.nth(index) for index in range(len(wanted))]
        blank = pl.all_horizontal(cell.is_null() for cell in cells)
        # Files that were joined repeat their header.
        header = pl.all_horizontal(
            cell.eq_missing(titles[name] or None) for cell, name in zip(cells, wanted, strict=True)
        )
        for block in _joined(self._blocks(wanted, on_bad), rows):
            blanked = (pl.when(cell.str.contains(r"\S")).then(cell) for cell in cells)
            yield block.lazy().with_columns(blanked).filter(~blank & ~header).collect()

    def describe(self) -> str:
        more = ", ..." if len(self.columns) > 8 else "."
        return f"Its columns are {', '.join(map(shown, self.columns[:8]))}{more}"


def _joined(blocks: Iterator[pl.DataFrame], rows: int) -> Iterator[pl.DataFrame]:
    held: list[pl.DataFrame] = []
    for block in filter(len, blocks):
        held.append(block)
        if sum(map(len, held)) >= rows or len(held) >= _MOST_JOINED:
            yield pl.concat(held, rechunk=True)
            held = []
    if held:
        yield pl.concat(held, rechunk=True)


def column_names(header: Sequence[str]) -> list[str]:
    """Lower-cased and trimmed. A blank or repeated name is told apart by its position."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell.strip().lower() or f"column_{position}"
        while name in names:
            name += f"_{position}"
        names[name] = None
    return list(names)


def find_header(rows: Sequence[Sequence[str | None]], expect: Collection[str]) -> tuple[int, int]:
    """The index of the header among a table's first rows, and how many `expect`ed names it has."""
    filled = [[cell for cell in row if cell and cell.strip()] for row in rows]
    known = [len({bare(cell) for cell in row}.intersection(expect)) for row in filled]
    widest = max(map(len, filled), default=0)
    # Titles and notes fill few cells. A header may leave its first blank, above row numbers.
    widths = (
        len(cells) + (not row[0]) if cells else 0 for cells, row in zip(filled, rows, strict=True)
    )
    wide = [width >= 0.75 * widest for width in widths]
    best = max(range(len(rows)), key=lambda index: (known[index], wide[index]), default=0)
    return best, max(known, default=0)


def reject_row(line: int, reason: str, row: Mapping[str, object]) -> Rejected:
    """The row is kept as JSON, so that once mended it can be resubmitted like any record."""
    return Rejected(line, reason, msgspec.json.encode(row))
