"""What speaks for each predicted link, in words that can be checked against the events."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from batch.links.ground import Ground, country_of, kilometres
from batch.network import Ints, Network, shares

NEAR_KM = 1500  # Further than this, distance speaks against a link.
ALIKE = {"country": "in {}", "target": "on {}", "attack_type": "by {}"}
PAIRS_AT_ONCE = 20_000


def reasons(network: Network, kind: str, groups: Ints, others: Ints) -> pl.Series:
    if not len(groups):
        return pl.Series(dtype=pl.String)
    if kind == "group":
        return _likeness(network, groups, others)
    facts = _facts(network, kind, groups, others)
    own = pl.format("{} by this group", _attacks("own"))
    latest = pl.format(", the latest in {}", "latest").fill_null("")
    clauses = {
        "at_home": pl.format("the group made {} in this country", _attacks("at_home")),
        "km": pl.format("{} km from the group's usual ground", "km"),
        "percent": pl.format("the target of {}% of attacks in the group's countries", "percent"),
    }
    hints = [
        pl.when(pl.col(fact) > 0).then(said) for fact, said in clauses.items() if fact in facts
    ]
    by_others = pl.format("{} by others", _attacks("all"))
    unlinked = pl.concat_str(*hints, by_others, separator="; ", ignore_nulls=True)
    return facts.select(
        pl.when(pl.col("own") > 0).then(own + latest).otherwise(unlinked)
    ).to_series()


def _facts(network: Network, kind: str, groups: Ints, others: Ints) -> pl.DataFrame:
    each = np.ones(network.events.height)
    facts = {"all": network.totals(kind, each)[others]}
    if kind == "target":
        ours = shares(network.cross("group", "country", each))
        facts["percent"] = (
            100 * (ours @ shares(network.cross("country", kind, each)))[groups, others]
        )
    else:
        ground = Ground(network)
        km = kilometres(ground.centres("group")[groups], ground.centres(kind)[others])
        facts["km"] = np.where(km <= NEAR_KM, np.maximum(km.round(-1), 10), 0)
    if kind == "city":
        there = np.pad(network.cross("group", "country", each).toarray(), ((0, 0), (0, 1)))
        facts["at_home"] = there[groups, country_of(network)[others]]
    own = (
        network.events.select("when", group=network.codes["group"], other=network.codes[kind])
        .group_by("group", "other")
        .agg(own=pl.len(), latest=pl.col("when").max() // 12)
    )
    pairs = pl.DataFrame({"group": groups, "other": others, **facts}).select(pl.all().round())
    return pairs.cast(pl.Int64).join(own, ["group", "other"], "left", maintain_order="left")


def _attacks(column: str) -> pl.Expr:
    plural = pl.format("{} attacks", column)
    return pl.when(pl.col(column) == 1).then(pl.lit("1 attack")).otherwise(plural)


def _likeness(network: Network, groups: Ints, others: Ints) -> pl.Series:
    """The country, target and type of attack that make up the most of both groups' records."""
    each = np.ones(network.events.height)
    shared = pl.DataFrame(
        network.nodes_of(kind)["name"]
        .extend_constant(None, 1)
        .gather(_most_shared(shares(network.cross("group", kind, each)), groups, others))
        .alias(kind)
        for kind in ALIKE
    )
    clauses = [pl.format(words, kind) for kind, words in ALIKE.items()]
    pattern = pl.format(
        "similar records: attacks {}", pl.concat_str(clauses, separator=", ", ignore_nulls=True)
    )
    anything = pl.any_horizontal(pl.all().is_not_null())
    return shared.select(
        pl.when(anything).then(pattern).otherwise(pl.lit("little in common"))
    ).to_series()


def _most_shared(profile: csr_array, groups: Ints, others: Ints) -> Ints:
    """For each pair, the column where the smaller share is largest; one past the last if none."""
    dense = np.pad(profile.toarray(), ((0, 0), (0, 1)), constant_values=1e-9).astype(np.float32)
    chunks = (slice(at, at + PAIRS_AT_ONCE) for at in range(0, len(groups), PAIRS_AT_ONCE))
    return np.concatenate(
        [np.minimum(dense[groups[chunk]], dense[others[chunk]]).argmax(axis=1) for chunk in chunks]
    )
