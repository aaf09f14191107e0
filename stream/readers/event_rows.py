"""Turn rows of text into rows of the event table, a column at a time."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import polars as pl

from detectors.event_table import SCHEMA
from detectors.records import derive_id
from stream.readers.event_cells import BOUNDS, MISSING, parser_for
from stream.readers.event_formats import FIELDS, Format
from stream.readers.ids import AS_A_NUMBER, restore_id
from stream.readers.limits import MAX_TEXT_CHARS
from stream.readers.times import DateParts, Order, is_ambiguous, parse_date

_MAX_ID_CHARS = 200
# A GTD id ends in a serial number from 0001, so this is 1.97E+11 written out in full.
_ROUNDED_ID = r"^(19|20)\d{4}0{6}$"
_DATE_PARTS = ("year", "month", "day")
_TEXTS = [name for name, dtype in SCHEMA.items() if dtype == pl.String and name != "id"]


class Converter:
    """Converts the blocks of one file, or of one batch of records in one format."""

    def __init__(
        self,
        format: Format,
        titles: Mapping[str, str],
        decimal_mark: str | None = None,
        twins: Counter[str] | None = None,
    ) -> None:
        """`titles` are the fields' names in messages. `decimal_mark` holds until numbers show it.

        With `twins` to count them in, identical rows without ids are distinct events: the
        GTD and RAND both record a night's ten bombs as ten equal rows.
        """
        self._format, self._titles = format, titles
        self._decimal_mark, self._twins = decimal_mark, twins
        self._faults: dict[int, str] = {}

    def convert(
        self, cells: pl.DataFrame, order: Order | None
    ) -> tuple[pl.DataFrame, dict[int, str]]:
        """The good rows, with `exercise` and their index `row`; and each bad row's fault."""
        self._faults = {}
        text = self._tidy(cells)
        self._decimal_mark = _decimal_mark_in(text) or self._decimal_mark
        typed = {
            name: self._typed(text[name])
            for name, dtype in SCHEMA.items()
            if dtype != pl.String and text[name].count()
        }
        if text["date"].count():
            typed |= self._dates(text, typed, order)
        table = text.with_columns(**typed).cast(dict(SCHEMA))  # type: ignore[arg-type]
        table = self._checked(table, several_columns=cells.width > 1).with_row_index("row")
        good = table.filter(~pl.col("row").is_in(list(self._faults)))
        good = good.with_columns(id=self._ids(good))
        return good.select(*SCHEMA, "exercise", "row"), self._faults

    def _tidy(self, cells: pl.DataFrame) -> pl.DataFrame:
        absent = {*FIELDS, *self._format.columns, "known_to"}.difference(cells.columns)
        return (
            cells.lazy()
            .select(pl.all().str.strip_chars())
            .select(
                *(pl.when(~pl.col(name).is_in(MISSING)).then(name) for name in cells.columns),
                *(pl.lit(None, pl.String).alias(name) for name in absent),
            )
            .with_columns(**self._format.derived)
            # Without their _txt twins, these GTD columns hold codes, not names.
            .with_columns(
                pl.when(~pl.col(name).str.contains(r"^\d+$")).then(name)
                for name in ("country", "region")
            )
            .collect()
        )

    def _typed(self, column: pl.Series) -> pl.Series:
        dtype = SCHEMA[column.name]
        parse = parser_for(column.name, dtype.to_python(), self._decimal_mark)
        if dtype == pl.Float64:  # Coordinates hardly repeat, so spare the plain ones the parser.
            numbers = column.cast(dtype, strict=False)
            odd = column.is_not_null() & ~numbers.is_between(*BOUNDS[column.name]).fill_null(False)
            if not odd.any():
                return numbers
        return _mapped(column, self._meanings(column, parse), dtype)

    def _meanings(self, column: pl.Series, parse: Callable[[str], Any]) -> dict[str, Any]:
        """Parse each distinct value once, and note the rows of those that fail."""
        meanings, faults = {}, {}
        for text in column.drop_nulls().unique().to_list():
            try:
                meanings[text] = parse(text)
            except ValueError as error:
                faults[text] = f"{self._titles.get(column.name, column.name)}: {error}"
        if faults:
            for row in column.is_in(list(faults)).arg_true():
                self._faults.setdefault(row, faults[column[row]])
        return meanings

    def _dates(
        self, text: pl.DataFrame, typed: Mapping[str, pl.Series], order: Order | None
    ) -> dict[str, pl.Series]:
        dates = self._meanings(text["date"], partial(_event_date, order, self._format.usual_order))
        parts = {}
        for index, name in enumerate(_DATE_PARTS):
            meanings = {written: date and date[index] for written, date in dates.items()}
            part = _mapped(text["date"], meanings, SCHEMA[name])
            parts[name] = part.fill_null(typed[name]) if name in typed else part
        return parts

    def _checked(self, table: pl.DataFrame, several_columns: bool) -> pl.DataFrame:
        """Blank the parts of a date that are not really known, and note impossible rows."""
        year, month, day, known_to = pl.col("year"), pl.col("month"), pl.col("day"), "known_to"
        table = table.with_columns(
            month=pl.when(pl.col(known_to).ne_missing("year")).then(month),
            day=pl.when(pl.col(known_to).is_null() & month.is_not_null()).then(day),
        )
        size = pl.sum_horizontal(pl.col(*_TEXTS, "exercise").str.len_chars())
        only_an_id = pl.all_horizontal(pl.col(list(SCHEMA)[1:]).is_null()) & several_columns
        last_day = pl.date(year.fill_null(2000), month, 1).dt.days_in_month()
        id_length = pl.col("id").str.len_chars()
        checks = {
            "its month has no such day": day > last_day,
            "its version is not one that this Tocsin reads": pl.col("version") != "1",
            f"its id is longer than {_MAX_ID_CHARS} characters": id_length > _MAX_ID_CHARS,
            f"its text is longer than {MAX_TEXT_CHARS:,} characters": size > MAX_TEXT_CHARS,
            "it says nothing of an event": only_an_id,
        }
        for failed in table.select(**checks):
            for row in failed.arg_true():
                self._faults.setdefault(row, failed.name)
        return table

    def _ids(self, table: pl.DataFrame) -> pl.Series:
        ids = table["id"]
        if (formatted := ids.filter(ids.str.contains(AS_A_NUMBER))).len():
            ids = ids.replace({text: restore_id(text) for text in formatted.unique()})
        # A spreadsheet rounds the whole column. A stray round id among sound ones is its own.
        rounded = ids.str.contains(_ROUNDED_ID)
        lost = (ids.is_null() | (rounded & (2 * rounded.sum() >= ids.count()))).arg_true()
        if lost.is_empty():
            return ids
        # Named and sparse, so that adding a field to `Event` leaves these ids as they are.
        filled = (
            f"{name}=" + pl.col(name).cast(pl.String) for name in sorted(SCHEMA.keys() - {"id"})
        )
        contents = table[lost].select(pl.concat_str(filled, separator="\x1f", ignore_nulls=True))
        return ids.scatter(lost, [self._derived_id(content) for content in contents.to_series()])

    def _derived_id(self, content: str) -> str:
        derived = derive_id(content)
        if self._twins is None:
            return derived
        self._twins[derived] += 1
        return derived if self._twins[derived] == 1 else f"{derived}-{self._twins[derived]}"


def _decimal_mark_in(text: pl.DataFrame) -> str | None:
    """Coordinates show it, and so does a toll whose fraction is not of three digits."""
    points = pl.concat(text[name].drop_nulls().head(100) for name in ("lat", "lon"))
    tolls = pl.concat(text[name].unique() for name in ("killed", "wounded"))
    marks = pl.concat(
        [points.str.extract(r"^-?\d+([.,])\d+$"), tolls.str.extract(r"^\d+([.,])(\d\d?|\d{4,})$")]
    )
    shown = marks.drop_nulls().unique()
    return str(shown[0]) if len(shown) == 1 else None


def _event_date(order: Order | None, usual: Order | None, text: str) -> DateParts | None:
    if text.lower() in ("unknown", "-9", "-99"):
        return None
    date = parse_date(text, order or (usual if usual and is_ambiguous(text) else None))
    low, high = BOUNDS["year"]
    if not low <= date[0] <= high:
        raise ValueError(f"the year {date[0]} is not between {low} and {high}")
    return date


def _mapped(column: pl.Series, meanings: Mapping[str, Any], dtype: pl.DataType) -> pl.Series:
    old, new = (
        pl.Series(list(meanings), dtype=pl.String),
        pl.Series([*meanings.values()], dtype=dtype),
    )
    return column.replace_strict(old, new, default=None, return_dtype=dtype)
