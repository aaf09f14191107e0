"""Refit the hazard grades on the event history, and summarise them for the dashboard."""

from typing import Any

import polars as pl

from batch.grades.fit import FEWEST_EVENTS, fit
from batch.outcome import Outcome, TooLittleHistory
from detectors.hazard import Grader
from detectors.hazard.scale import GRADES

MAPPED_OF_EACH_KIND = 2000  # The most recent, and the gravest.


def analyse(events: pl.DataFrame, previous_model: dict[str, Any] | None = None) -> Outcome:
    if events.is_empty():
        raise TooLittleHistory("Hazard grades need at least one event, and there are none yet.")
    model = fit(events, previous_model)
    graded = events.hstack(Grader(model).grade_table(events))
    moved = (graded["grade"] != Grader(previous_model).grade_table(events)["grade"]).sum()
    tables = {"counts": _counts(graded), "map": _map(graded)}
    return Outcome(tables, _accuracy(events, int(moved)), model)


def _counts(graded: pl.DataFrame) -> pl.DataFrame:
    counts = [(graded["grade"] == grade).sum() for grade in GRADES]
    return pl.DataFrame({"grade": GRADES, "events": counts})


def _map(graded: pl.DataFrame) -> pl.DataFrame:
    placed = graded.drop_nulls(["lat", "lon"])
    recency = [pl.col(part).fill_null(0) for part in ("year", "month", "day")]
    recent = placed.top_k(MAPPED_OF_EACH_KIND, by=[*recency, "id"])
    gravest = placed.top_k(MAPPED_OF_EACH_KIND, by=["score", "id"])
    return (
        pl.concat([recent, gravest])
        .unique("id")
        .sort([*recency, "id"], descending=True)
        .with_columns(date=_date(), reasons=pl.col("reasons").list.join("; "))
        .select(
            "id", "date", "country", "city", "lat", "lon", "killed", "wounded", "grade", "reasons"
        )
    )


def _date() -> pl.Expr:
    """An ISO date, as exact as the record: 2015-11-13, 2015-11 or 2015."""
    year = pl.col("year").cast(pl.String)
    month = year + "-" + pl.col("month").cast(pl.String).str.zfill(2)
    day = month + "-" + pl.col("day").cast(pl.String).str.zfill(2)
    return pl.coalesce(day, month, year)


def _accuracy(events: pl.DataFrame, moved: int) -> str:
    unknown = (events["killed"].is_null() | events["wounded"].is_null()).sum() / events.height
    tolls = (
        "A grade follows the recorded toll, and context lifts it by one step at most. "
        f"For {unknown:.0%} of these events the toll is incomplete, so the grade may be too mild."
    )
    if events.height < FEWEST_EVENTS:
        return f"{tolls} Context has its usual weights until there are {FEWEST_EVENTS:,} events."
    return f"{tolls} This refit changed the grade of {moved / events.height:.1%} of them."
