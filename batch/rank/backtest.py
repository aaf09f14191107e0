"""Does a ranking of groups foretell which of them attack most?"""

from collections.abc import Sequence

import polars as pl

from batch.outcome import TooLittleHistory
from batch.periods import Split
from batch.rank.pagerank import CoMentionCounts, importance

STEP = 20
FEWEST_GROUPS = 3


def correlations(
    split: Split, methods: Sequence[str], comentions: CoMentionCounts = ()
) -> pl.DataFrame:
    """Spearman's correlation with later attacks, among the `groups` that made the most of them."""
    network = split.past.network
    scores = {
        name: importance(network, name, comentions)[network.span["group"]] for name in methods
    }
    scores["recency"] = network.totals("group", network.decayed(2))  # The trivial rule.
    table = pl.DataFrame({"later": split.attacks(), **scores}).filter(pl.col("later") > 0)
    if table.height < FEWEST_GROUPS:
        raise TooLittleHistory(
            f"Too little history to test a ranking: that takes {FEWEST_GROUPS} groups that attack "
            "in both the earlier and the later events."
        )
    table = table.sort("later", descending=True, maintain_order=True)
    measured = [pl.corr(name, "later", method="spearman").fill_nan(None) for name in scores]
    depths = [*range(STEP, table.height, STEP), table.height]
    return pl.concat(
        table.head(depth).select(pl.len().alias("groups"), *measured) for depth in depths
    )
