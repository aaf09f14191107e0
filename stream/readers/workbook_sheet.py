"""The sheet of a workbook that holds the data."""

from collections.abc import Collection, Iterator, Sequence

import fastexcel
import polars as pl

from detectors.errors import InputError
from stream.readers import limits
from stream.readers.files import Input
from stream.readers.rejects import OnBad
from stream.readers.sheets import LINE, Sheet, find_header

BLOCK_ROWS = 10_000


class WorkbookSheet(Sheet):
    def __init__(self, source: Input, expect: Collection[str]) -> None:
        def fit(grid: pl.DataFrame) -> tuple[int, int]:
            return _header(grid, expect)[1], grid.height

        self._grid = max(_grids(source), key=fit, default=pl.DataFrame())
        if self._grid.is_empty():
            raise InputError(f"{source.name} is empty.")
        self._header_index, _ = _header(self._grid, expect)
        super().__init__(source.name, self._grid.row(self._header_index))

    def _blocks(self, wanted: Sequence[str], on_bad: OnBad) -> Iterator[pl.DataFrame]:
        cells = (pl.nth(self.columns.index(name)).alias(name) for name in wanted)
        rows = self._grid.select(*cells, pl.int_range(1, pl.len() + 1).alias(LINE))
        return rows.slice(self._header_index + 1).iter_slices(BLOCK_ROWS)


def _header(grid: pl.DataFrame, expect: Collection[str]) -> tuple[int, int]:
    return find_header(grid.head(limits.MAX_TITLE_ROWS + 1).rows(), expect)


def _grids(source: Input) -> Iterator[pl.DataFrame]:
    try:
        book = fastexcel.read_excel(source.head)
        for name in book.sheet_names:
            yield book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{source.name} is not a readable workbook: {cause}.") from error
