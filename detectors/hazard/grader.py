"""Grade recorded events. The event agent, the batch worker and the command all end up here."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from detectors.errors import InputError
from detectors.event_table import to_table
from detectors.events import Event, GradedEvent
from detectors.hazard import scale
from detectors.hazard.context import CIRCUMSTANCES, MOST_POINTS, circumstances

MODEL_FORMAT = 1


def victims(total: str) -> pl.Expr:
    """The "killed" or "wounded" without the attackers, whom the GTD counts among them."""
    return (pl.col(total) - pl.col(f"attackers_{total}").fill_null(0)).clip(lower_bound=0)


class Grader:
    """`model` comes from `batch.grades`. Without one, each circumstance has its usual points."""

    def __init__(self, model: dict[str, Any] | None = None) -> None:
        self.points = {name: usual.points for name, usual in CIRCUMSTANCES.items()}
        if model:
            if model.get("format") != MODEL_FORMAT:
                raise InputError(
                    f"The hazard model has format {model.get('format')}, and this Tocsin reads "
                    f"format {MODEL_FORMAT}; upgrade."
                )
            self.points = {name: model["points"][name] for name in CIRCUMSTANCES}
        self._facts = [victims("killed"), victims("wounded"), "success", *circumstances()]
        self._score = _score(self.points)
        self._reasons = _reasons()

    def grade(self, events: Sequence[Event]) -> list[GradedEvent]:
        graded = self.grade_table(to_table(events))
        columns = (column.to_list() for column in graded.iter_columns())
        return list(map(GradedEvent, events, *columns))

    def grade_table(self, events: pl.DataFrame) -> pl.DataFrame:
        """The columns grade, score and reasons (a list), with a row for each event in order."""
        grade = 1 + pl.sum_horizontal(pl.col("score") < least for least in scale.LEAST_SCORE)
        return (
            events.select(self._facts)
            .select(score=self._score, reasons=self._reasons)
            .select(grade.cast(pl.Int32).alias("grade"), "score", "reasons")
        )


def _score(points: dict[str, float]) -> pl.Expr:
    killed, wounded = pl.col("killed"), pl.col("wounded")
    known_harm = scale.HARM_OF_A_DEATH * killed.fill_null(0) + wounded.fill_null(0)
    may_have_hurt = (killed.is_null() | wounded.is_null()) & pl.col("success").fill_null(True)
    harm = pl.max_horizontal(known_harm, may_have_hurt * scale.HARM_IF_UNKNOWN)
    context = pl.sum_horizontal(pl.col(name) * worth for name, worth in points.items())
    score = (1 + harm).log(2) + context.clip(upper_bound=MOST_POINTS)
    # A billion dollars of damage is serious (grade 3) even if nobody is hurt.
    floor = pl.col("catastrophic_damage") * scale.LEAST_SCORE[2]
    return pl.max_horizontal(score, floor).round(scale.SCORE_DECIMALS)


def _reasons() -> pl.Expr:
    killed, wounded = pl.col("killed"), pl.col("wounded")
    toll = (
        pl.when(killed.is_null() & wounded.is_null())
        .then(pl.lit("toll unknown"))
        .when((killed == 0) & (wounded == 0))
        .then(pl.lit("no victims killed or wounded"))
        .otherwise(pl.concat_str(_count("killed"), _count("wounded"), separator=", "))
    )
    context = (pl.when(name).then(pl.lit(each.reason)) for name, each in CIRCUMSTANCES.items())
    return pl.concat_str(toll, *context, separator="|", ignore_nulls=True).str.split("|")


def _count(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.String).fill_null("unknown number") + f" {column}"
