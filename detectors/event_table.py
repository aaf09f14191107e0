"""Events as a table: the form that every analysis takes."""

import io
from collections.abc import Sequence
from typing import get_args, get_type_hints

import msgspec
import polars as pl

from detectors.events import Event

_DTYPES = {str: pl.String(), int: pl.Int32(), float: pl.Float64(), bool: pl.Boolean()}

# One nullable column for each recorded field of `Event`.
SCHEMA = pl.Schema(
    {
        name: _DTYPES[(get_args(hint) or (hint,))[0]]
        for name, hint in get_type_hints(Event).items()
        if name not in ("exercise", "version")
    }
)


def to_table(events: Sequence[Event]) -> pl.DataFrame:
    return table_from_json_lines(msgspec.json.Encoder().encode_lines(events))


def table_from_json_lines(lines: bytes) -> pl.DataFrame:
    if not lines:
        return pl.DataFrame(schema=SCHEMA)
    return pl.read_ndjson(io.BytesIO(lines), schema=SCHEMA)
