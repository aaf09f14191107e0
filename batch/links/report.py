"""The tables and figures of the commands."""

from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

from batch.links.backtest import DEPTHS, GROUPINGS, compare, rivals
from batch.links.methods import PREDICTED, Method
from batch.links.predict import Predictor
from batch.links.proximity import MEASURES
from batch.outcome import TooLittleHistory
from batch.periods import Split, Timeline
from batch.rank.backtest import correlations
from batch.rank.pagerank import CoMentionCounts, usable_methods

SIMILAR_PAIRS = 5


def as_listed(links: pl.DataFrame, relation: str) -> pl.DataFrame:
    """Name the columns after the relation."""
    other = pl.col("other").alias("other" if relation == "group" else relation)
    country = ["country"] if relation == "city" else []
    return links.select("group", *country, other, pl.exclude("group", "other", "country"))


def measure_links(
    split: Split,
    comentions: CoMentionCounts,
    say: Callable[[str], None],
    measures: Sequence[str] = MEASURES,
) -> pl.DataFrame:
    """A row for each relation and method. A relation that cannot be tested is left out."""
    tables = []
    for relation in PREDICTED:
        try:
            tables.append(compare(split, relation, rivals(comentions, measures)))
        except TooLittleHistory as error:
            say(str(error))
    if not tables:
        raise TooLittleHistory("No link could be tested.")
    return pl.concat(tables)


def summary_table(measured: pl.DataFrame) -> pl.DataFrame:
    """The paper's tables 4 and 5, with the precision beside the AUC."""
    return measured.select(pl.exclude("^ap@.*$"), "ap@50")


def precision_table(measured: pl.DataFrame) -> pl.DataFrame:
    """The values in the paper's figures 3 and 5."""
    parts = (
        measured.select(
            "relation",
            "method",
            "weights",
            pl.lit(groups).alias("groups"),
            *(pl.col(f"ap@{depth}{suffix}").alias(f"ap@{depth}") for depth in DEPTHS),
        )
        for suffix, groups in GROUPINGS.items()
    )
    return pl.concat(parts)


def measure_ranks(split: Split, comentions: CoMentionCounts) -> pl.DataFrame:
    return correlations(split, ["default", *usable_methods(comentions)], comentions)


def most_similar(timeline: Timeline, comentions: CoMentionCounts) -> pl.DataFrame:
    """The paper's table 6: the closest pairs of groups under each weighting."""
    methods = [method for method in rivals(comentions, ["ra"]) if method.name != "recency"]
    return pl.concat(_closest(timeline, method) for method in methods)


def _closest(timeline: Timeline, method: Method) -> pl.DataFrame:
    pairs = Predictor(timeline, "group", method).best(SIMILAR_PAIRS)
    named = {"method": pl.lit(method.name), "weights": pl.lit(method.weights, pl.String)}
    return pairs.select(**named, group="group", other="other", score="score")


def draw_ranks(
    ranks: pl.DataFrame, timeline: Timeline, comentions: CoMentionCounts, folder: Path
) -> None:
    from batch.links import figures

    kinds = ("group", "country", "city", "target")
    figures.draw_best(
        {kind.title(): ranks.filter(kind=kind) for kind in kinds}, folder / "rank.png"
    )
    figures.draw_attacks_by_group(timeline.network, folder)
    figures.draw_correlations(measure_ranks(timeline.holdout(), comentions), folder)


def draw_links(
    links: pl.DataFrame,
    timeline: Timeline,
    relation: str,
    comentions: CoMentionCounts,
    folder: Path,
) -> None:
    from batch.links import figures

    other = pl.concat_str("other", "country", separator=", ", ignore_nulls=True)
    named = links.head(figures.BARS).select("score", name=pl.col("group") + " – " + other)
    title = "Groups with similar records" if relation == "group" else f"Links to a {relation}"
    figures.draw_best({title: named}, folder / f"links-{relation}.png")
    if relation != "group":
        tested = compare(timeline.holdout(), relation, rivals(comentions, ["ra"]))
        figures.draw_precision(tested, folder)


def draw_trial(split: Split, comentions: CoMentionCounts, folder: Path) -> None:
    from batch.links import figures

    figures.draw_attacks_by_group(split.past.network, folder)
    figures.draw_precision(measure_links(split, comentions, lambda _: None, ["ra"]), folder)
    figures.draw_correlations(measure_ranks(split, comentions), folder)
