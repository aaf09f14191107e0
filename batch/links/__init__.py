"""Where and what each group is likely to attack next, and which groups act alike."""

import polars as pl

from batch.links.backtest import compare
from batch.links.methods import PREDICTED, Method
from batch.links.predict import Predictor
from batch.outcome import Outcome, TooLittleHistory
from batch.periods import USUAL_LENGTH, Timeline, in_words

FEWEST_EVENTS = 30
LISTED = 100  # Of each relation: so many of the likeliest links, and so many of the new ones.


def analyse(events: pl.DataFrame) -> Outcome:
    timeline = Timeline.of(events, USUAL_LENGTH)
    network = timeline.network
    attributed = network.events["group"].count()
    if attributed < FEWEST_EVENTS:
        raise TooLittleHistory(
            f"Predicting links needs {FEWEST_EVENTS} events from the last ten years of the "
            f"history that name a group, and there are {attributed}."
        )
    kinds = [kind for kind in (*PREDICTED, "group") if network.size(kind)]
    links = pl.concat((_listed(timeline, kind) for kind in kinds), how="diagonal")
    if "chance" not in links:  # The events name no place and no target.
        links = links.with_columns(chance=pl.lit(None, pl.Float64))
    links = links.with_columns(pl.col("score", "chance").cast(pl.Float64).round(4))
    return Outcome({"links": links}, _accuracy(timeline), {"horizon": in_words(timeline.horizon)})


def _listed(timeline: Timeline, kind: str) -> pl.DataFrame:
    predictor = Predictor(timeline, kind, Method())
    both = pl.concat([predictor.best(LISTED), predictor.best(LISTED, only_new=True)])
    links = both.unique(["group", "other", "country"], maintain_order=True)
    links = links.sort("score", descending=True, maintain_order=True)
    return links.select(pl.lit(kind).alias("relation"), pl.all()).cast({"score": pl.Float64})


def _accuracy(timeline: Timeline) -> str:
    horizon = in_words(timeline.horizon)
    meaning = (
        f"A score is the chance of the link within {horizon}, if the group attacks again at all. "
        "Between groups it measures similar records, not an alliance."
    )
    figures = []
    for kind in PREDICTED:
        try:
            tested = compare(timeline.holdout(), kind, [Method(), Method("recency")])
        except TooLittleHistory:
            continue
        figures.append("{} {:.2f} (against {:.2f})".format(kind, *tested["average_precision"]))
    if not figures:
        return f"{meaning} There is too little history to test the scores, so treat them as rough."
    return (
        f"{meaning} With {horizon} held back, the average precision, against that of "
        f"expecting recent links again, was: {', '.join(figures)}."
    )
