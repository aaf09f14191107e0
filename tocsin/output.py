"""Results go to standard output: for programs when piped, for people on a terminal."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from detectors.plain_text import FORMULA_START, one_line

if TYPE_CHECKING:
    import polars as pl

ROWS_ON_A_TERMINAL = 50


def tell(message: str) -> None:
    """Say something beside the results, on standard error."""
    print(one_line(message), file=sys.stderr)


def on_terminal() -> bool:
    return sys.stdout.isatty()


def write_json_lines(records: Sequence[Any]) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(records))
    sys.stdout.buffer.flush()


def write_table(table: "pl.DataFrame", title: str | None = None) -> None:
    """Write CSV when piped, and the first rows as a readable table on a terminal."""
    import polars as pl

    if not on_terminal():
        inert = table.with_columns(pl.col(pl.String).str.replace(FORMULA_START, "'$1"))
        sys.stdout.buffer.write(inert.write_csv().encode())
        sys.stdout.buffer.flush()
        return
    show_rows(table.columns, table.head(ROWS_ON_A_TERMINAL).iter_rows(), title)
    if table.height > ROWS_ON_A_TERMINAL:
        tell(f"The first {ROWS_ON_A_TERMINAL} of {table.height:,} rows. Pipe it for all, as CSV.")


def show_rows(
    columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(*map(one_line, columns), title=title, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(_cell, row))
    Console(markup=False, emoji=False, highlight=False).print(table)


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.4g}" if isinstance(value, float) else one_line(str(value))
