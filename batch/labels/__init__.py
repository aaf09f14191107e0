"""Infer missing labels from features and from the labels nearby: attack types, and relations."""

import numpy as np
import polars as pl

from batch.labels.methods import infer
from batch.labels.network import Beliefs, Mask, Network
from batch.labels.records import record_task
from batch.labels.task import recorded
from batch.outcome import Outcome, TooLittleHistory

FEWEST_EXAMPLES = 100
MOST_FILLED = 30_000  # The most recent. It keeps the published result small.
SHARE_HELD_OUT = 0.1

_TYPES = pl.Schema(
    {"id": pl.String, "attack_type": pl.String, "probability": pl.Float64, "inferred": pl.Boolean}
)


def analyse(events: pl.DataFrame) -> Outcome:
    """Infer the attack type of the events that lack one. A recorded type is never touched."""
    is_typed = recorded(pl.col("attack_type")).is_not_null()
    typed, untyped = events.filter(is_typed), events.filter(~is_typed)
    if typed.height and untyped.is_empty():
        return Outcome({"types": _TYPES.to_frame()}, "Every event has a recorded attack type.")
    if typed.height < FEWEST_EXAMPLES:
        raise TooLittleHistory(
            f"Inferring attack types needs {FEWEST_EXAMPLES} events that have one, "
            f"and there are {typed.height}."
        )
    recent = untyped.top_k(MOST_FILLED, by=["year", "month", "day", "id"])
    task = record_task(pl.concat([typed, recent]))
    # One fit serves both ends: it fills the gaps, and is tested on types that it was not shown.
    held_out = task.network.known & (
        np.random.default_rng(0).random(len(task.ids)) < SHARE_HELD_OUT
    )
    beliefs = infer(task.network.hiding(held_out))
    types = task.answers(beliefs).filter("inferred").rename({"label": "attack_type"})
    accuracy = _accuracy(task.network, beliefs, held_out)
    if recent.height < untyped.height:
        accuracy += f" Only the latest {MOST_FILLED:,} of {untyped.height:,} gaps are filled."
    return Outcome({"types": types}, accuracy)


def _accuracy(network: Network, beliefs: Beliefs, held_out: Mask) -> str:
    """The gaps are in thin records, so compare them only with tests that were as doubtful."""
    probabilities = beliefs.probabilities
    nodes = pl.DataFrame(
        {
            "sureness": probabilities.max(axis=1).round(1),
            "right": network.labels[np.arange(len(held_out)), probabilities.argmax(axis=1)],
            "tests": held_out,
            "gaps": ~network.known,
        }
    )
    bands = nodes.group_by("sureness").agg(
        pl.col("right").filter("tests").mean(), pl.col("gaps", "tests").sum()
    )
    alike = bands.filter(pl.col("gaps") > 0, pl.col("tests") > 0)
    if alike.is_empty():
        return "These types are guesses, and too few events are like them to test how good."
    share = np.average(alike["right"], weights=alike["gaps"])
    return (
        f"These types are guesses. Expect about {share:.0%} to be right, going by equally sure "
        f"guesses among {held_out.sum():,} events whose recorded type was hidden."
    )
