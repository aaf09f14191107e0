"""Which groups, places, targets and weapons matter most in the attack network."""

import polars as pl

from batch.network import Network
from batch.outcome import Outcome, TooLittleHistory
from batch.periods import Timeline, in_words
from batch.rank.backtest import correlations
from batch.rank.pagerank import CoMentionCounts, importance

KEPT_OF_EACH_KIND = 300


def analyse(events: pl.DataFrame, comentions: CoMentionCounts = ()) -> Outcome:
    """With co-mentions, the column `in_the_news` holds each node's score under Co."""
    timeline = Timeline.of(events)
    network = timeline.network
    nodes = scored_nodes(network, "default")
    if comentions:
        nodes = nodes.with_columns(in_the_news=importance(network, "co", comentions))
    top = nodes.filter(
        pl.col("score").rank("ordinal", descending=True).over("kind") <= KEPT_OF_EACH_KIND
    )
    names = top["name"].unique().sort().to_list()  # What to look for in the posts.
    return Outcome({"ranks": ranking(top)}, _accuracy(timeline), {"names": names})


def scored_nodes(network: Network, method: str, comentions: CoMentionCounts = ()) -> pl.DataFrame:
    if network.nodes.is_empty():
        raise TooLittleHistory("A ranking needs events that name a group, place, target or weapon.")
    return network.nodes.with_columns(score=importance(network, method, comentions))


def ranking(nodes: pl.DataFrame) -> pl.DataFrame:
    """Best first, with the country written into the name of each city and province."""
    name = pl.concat_str("name", "country", separator=", ", ignore_nulls=True)
    ranked = nodes.with_columns(name).drop("country")
    return ranked.sort("score", descending=True, maintain_order=True)


def _accuracy(timeline: Timeline) -> str:
    meaning = "A rank reflects recent recorded attacks."
    try:
        tested = correlations(timeline.holdout(), ["default"]).row(-1, named=True)
    except TooLittleHistory as error:
        return f"{meaning} {error}"
    if tested["default"] is None or tested["recency"] is None:
        return f"{meaning} The groups are too alike to test it."
    return (
        f"{meaning} With {in_words(timeline.horizon)} held back, the ranks of "
        f"{tested['groups']} groups had a correlation of {tested['default']:.2f} with their later "
        f"attacks; simply counting recent attacks had {tested['recency']:.2f}."
    )
