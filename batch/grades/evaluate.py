"""Compare the ways of grading, on the user's events.

No record holds a true grade, so the measures are things that any sound scale should do.
"""

import polars as pl

from batch.grades.methods import Method, by_deaths, by_default, by_paper
from batch.outcome import TooLittleHistory
from detectors.hazard.grader import victims
from detectors.hazard.scale import GRADES

METHODS: dict[str, Method] = {"default": by_default, "paper": by_paper, "deaths_only": by_deaths}


def compare(events: pl.DataFrame) -> pl.DataFrame:
    """A row for each measure and a column for each method. Null where it cannot be measured."""
    columns = {name: _measure(method, events) for name, method in METHODS.items()}
    table = pl.DataFrame({name: list(found.values()) for name, found in columns.items()})
    measures = pl.Series("measure", list(columns["default"]))
    return table.select(measures, pl.all().cast(pl.Float64).fill_nan(None).round(4))


def with_tolls(graded: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """Every event, with its dead victims, its casualties, and its grade and score if it has any."""
    dead = victims("killed")
    # ACLED and UCDP count only the dead.
    wounded = victims("wounded") if events["wounded"].count() else 0
    tolls = events.select("id", dead=dead, casualties=dead + wounded)
    return tolls.join(graded, on="id", how="left")


def _measure(method: Method, events: pl.DataFrame) -> dict[str, float | None]:
    grade, dead, casualties = pl.col("grade"), pl.col("dead"), pl.col("casualties")
    graded = _attempt(method, events)
    # The same events, graded once by themselves and once with as many later ones again.
    earlier = events.sort("year", "month", "day", "id").head(events.height // 2)
    before = _attempt(method, earlier).select("id", before="grade")
    measures = {
        "events graded": grade.is_not_null().mean(),
        "rank correlation with casualties": pl.corr(-grade, casualties, method="spearman"),
        "100 or more dead in grade 1": (grade.filter(dead >= 100) == 1).mean(),
        "no casualty in grades 1 and 2": (grade.filter(casualties == 0) <= 2).mean(),
        "same grade after the history doubles": (grade == pl.col("before")).mean(),
        **{f"share in grade {n}": (grade == n).mean() for n in GRADES},
        **{f"mean score in grade {n}": pl.col("score").filter(grade == n).mean() for n in GRADES},
        **{f"mean casualties in grade {n}": casualties.filter(grade == n).mean() for n in GRADES},
    }
    table = with_tolls(graded, events).join(before, on="id", how="left")
    return table.select(**measures).row(0, named=True)


def _attempt(method: Method, events: pl.DataFrame) -> pl.DataFrame:
    """A method that cannot work on these events grades none of them."""
    try:
        return method(events)
    except TooLittleHistory:
        return pl.DataFrame(schema={"id": pl.String, "grade": pl.Int32, "score": pl.Float64})
