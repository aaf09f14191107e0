"""Each way of grading a file: from events to a table of id, grade and score."""

from collections.abc import Callable

import polars as pl

from batch.grades.fit import fit
from batch.grades.paper import grade_as_printed
from detectors.hazard import Grader
from detectors.hazard.grader import victims

Method = Callable[[pl.DataFrame], pl.DataFrame]


def by_default(events: pl.DataFrame) -> pl.DataFrame:
    graded = Grader(fit(events)).grade_table(events)
    return graded.select(events["id"], "grade", "score", pl.col("reasons").list.join("; "))


def by_paper(events: pl.DataFrame) -> pl.DataFrame:
    return grade_as_printed(events).grades()


def by_deaths(events: pl.DataFrame) -> pl.DataFrame:
    """The trivial rule: grades 1 to 4 start at 50, 10, 3 and 1 dead."""
    dead = victims("killed").fill_null(0)
    grade = 1 + pl.sum_horizontal(dead < least for least in (50, 10, 3, 1))
    return events.select("id", grade=grade.cast(pl.Int32), score=dead.cast(pl.Float64))
