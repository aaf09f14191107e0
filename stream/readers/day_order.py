"""Settle whether a column's dates, such as 01/02/2024, have the day or the month first."""

from collections.abc import Iterable, Iterator

import polars as pl

from detectors.errors import InputError
from stream.readers import limits
from stream.readers.sheets import LINE
from stream.readers.times import AmbiguousDateError, Order, is_ambiguous, order_shown_by


def with_day_order(
    name: str, blocks: Iterable[pl.DataFrame], column: str | None, usual: Order | None = None
) -> Iterator[tuple[pl.DataFrame, Order | None]]:
    """Pair each block with the order, holding blocks back until some date shows it.

    If none does, the format's `usual` order applies. Without one, the file is refused.
    """
    blocks = iter(blocks)
    order: Order | None = None
    for block in blocks:
        held = [block]
        if column and not order:
            dates = _year_last(block, column)[column]
            order = order_shown_by(dates)
            if not order and any(map(is_ambiguous, dates)):
                order = _look_ahead(blocks, column, held) or usual or _refuse(name, block, column)
        yield from ((each, order) for each in held)


def _look_ahead(
    blocks: Iterator[pl.DataFrame], column: str, held: list[pl.DataFrame]
) -> Order | None:
    """Move blocks to `held` until one shows the order."""
    rows = 0
    for block in blocks:
        held.append(block)
        rows += len(block)
        order = order_shown_by(_year_last(block, column)[column])
        if order or rows > limits.MAX_UNSETTLED_ROWS:
            return order
    return None


def _year_last(block: pl.DataFrame, column: str) -> pl.DataFrame:
    dates = block.select(LINE, pl.col(column).str.strip_chars())
    return dates.filter(pl.col(column).str.contains(r"^\D*\d\d?[-/.] ?\d"))


def _refuse(name: str, block: pl.DataFrame, column: str) -> Order:
    line, text = next(row for row in _year_last(block, column).rows() if is_ambiguous(row[1]))
    raise InputError(f"{name}, line {line}: {AmbiguousDateError(text)}.")
