"""Quarterly networks from a table of dated ties between a group's members."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from batch.forecast.activity import KEPT
from batch.forecast.networks import MEASURES, measure
from batch.forecast.quarters import period_span, read_period
from batch.forecast.wavelet import Floats
from batch.outcome import TooLittleHistory
from detectors.errors import InputError

_ENDS = (("source", "target"), ("id", "tie_id"), ("from", "to"))
_WHEN = ("period", "quarter", "date", "year")
HEADER_HINTS = (*(name for pair in _ENDS for name in pair), *_WHEN, "start")

_NO_TIE = r"(?i)^(0+(\.0*)?|no|false|n/?a|-)$"
_FOR_GOOD = 9999 * 4

Span = tuple[int, int]


@dataclass(frozen=True)
class Ties:
    groups: list[str]
    first: int
    last: int
    measures: Floats  # (group, measure, quarter)
    # Quarters, counted from `first`, inside a longer period. Their networks hold ties that
    # may have formed later in that period, so no forecast may start from one.
    unfinished: set[int]


def from_table(table: pl.DataFrame, default_group: str, until: int | None = None) -> Ties:
    """`table` is all text, with lower-case column names. See docs/forecast.md for its forms."""
    ties, periods = _spans(_with_ends(table, default_group))
    if ties.is_empty():
        raise InputError("The ties file holds no tie with two ids and a date.")
    unfinished = {quarter for start, end in periods for quarter in range(start, end)}
    known = [quarter for period in periods for quarter in period]
    last = max(known) if until is None else min(until, max(known))
    while last in unfinished:
        last -= 1
    first = max(min(known), last - KEPT + 1)
    ties = ties.filter(pl.col("first") <= last).unique(maintain_order=True).sort("group")
    if ties.is_empty():
        raise TooLittleHistory("No period with a tie had ended by then.")
    groups = ties.partition_by("group")
    return Ties(
        groups=[group["group"][0] for group in groups],
        first=first,
        last=last,
        measures=np.stack([_measures(group, first, last) for group in groups]),
        unfinished={quarter - first for quarter in unfinished},
    )


def _with_ends(table: pl.DataFrame, default_group: str) -> pl.DataFrame:
    ends = next((pair for pair in _ENDS if set(pair) <= set(table.columns)), None)
    if ends is None:
        raise InputError("A ties file needs the columns source and target, or ID and Tie_ID.")
    group = pl.col("group") if "group" in table.columns else pl.lit(None, pl.String)
    return (
        table.with_columns(pl.all().str.strip_chars().replace("", None))
        .with_columns(source=ends[0], target=ends[1], group=group.fill_null(default_group))
        .drop_nulls(["source", "target"])
    )


def _spans(table: pl.DataFrame) -> tuple[pl.DataFrame, list[Span]]:
    """Ties with their first and last quarter, and every period that the file names."""
    keys = ["group", "source", "target"]
    if columns := {name: span for name in table.columns if (span := read_period(name))}:
        table = table.unpivot(list(columns), index=keys, variable_name="period").drop_nulls("value")
        start = end = "period"
    elif "start" in table.columns:
        start, end = "start", "end" if "end" in table.columns else ""
    else:
        start = end = next((name for name in _WHEN if name in table.columns), "")
    if not start:
        raise InputError(
            "A ties file needs dates: a column named period or date, columns named start and end,"
            " or one column for each period, such as 1995 or 2000_1."
        )
    if undated := table[start].null_count():
        raise InputError(f"Ties with nothing in the column {start}: {undated:,}.")
    texts = {text for name in (start, end) if name for text in table[name].drop_nulls().unique()}
    spans = columns | {text: period_span(text) for text in sorted(texts)}

    def quarter(column: str, side: int) -> pl.Expr:
        quarters = {text: span[side] for text, span in spans.items()}
        text = pl.col(column) if column else pl.lit(None, pl.String)
        return text.replace_strict(quarters, default=_FOR_GOOD, return_dtype=pl.Int32)

    if "value" in table.columns:
        table = table.filter(~pl.col("value").fill_null("0").str.contains(_NO_TIE))
    ties = table.select(*keys, first=quarter(start, 0), last=quarter(end, 1))
    if backwards := ties.filter(pl.col("last") < pl.col("first")).height:
        raise InputError(f"Ties that end before they start: {backwards:,}.")
    return ties, list(spans.values())


def _measures(ties: pl.DataFrame, first: int, last: int) -> Floats:
    series = np.zeros((len(MEASURES), last - first + 1))
    changes = {first, *ties["first"].unique(), *(ties["last"].unique() + 1)}
    for quarter in sorted(change for change in changes if first <= change <= last):
        present = ties.filter(pl.col("first") <= quarter, pl.col("last") >= quarter)
        values = measure(present.select("source", "target").iter_rows())
        series[:, quarter - first :] = np.array(values)[:, None]
    return series
