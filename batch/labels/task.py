"""A network together with the names in the user's file, and the way back to those names."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from batch.labels.methods import guesses
from batch.labels.network import Beliefs, Mask, Network
from batch.outcome import TooLittleHistory
from detectors.errors import InputError

MOST_CLASSES = 50


@dataclass(frozen=True)
class Task:
    given: pl.DataFrame  # id and label, in the file's order; the label is null where unknown.
    ids: pl.Series  # Of the network's nodes.
    classes: pl.Series
    network: Network

    def answers(self, beliefs: Beliefs, every_class: bool = False) -> pl.DataFrame:
        """id, label, probability and inferred. A given label comes back as it was given."""
        chosen = guesses(self.network, beliefs) | every_class
        nodes, classes = np.nonzero(chosen & ~self.network.known[:, None])
        guessed = pl.DataFrame(
            {
                "id": self.ids.gather(nodes),
                "guess": self.classes.gather(classes),
                "probability": beliefs.probabilities[nodes, classes].round(4),
            }
        ).sort("probability", descending=True, maintain_order=True)
        return self.given.join(guessed, on="id", how="left", maintain_order="left_right").select(
            "id",
            pl.coalesce("label", "guess"),
            pl.col("probability").fill_null(1.0),
            inferred=pl.col("label").is_null(),
        )


def recorded(label: pl.Expr) -> pl.Expr:
    """The label, or null where it only says that nobody knows."""
    label = label.str.strip_chars()
    return pl.when(~label.str.to_lowercase().is_in(["", "?", "unknown"])).then(label)


def label_matrix(given: pl.DataFrame, ids: pl.Series) -> tuple[pl.Series, Mask]:
    """The classes, and which of them each of these ids has. Letter case makes no new class."""
    nodes = ids.to_frame("id").with_row_index("node")
    known = given.drop_nulls().join(nodes, on="id")
    known = known.with_columns(column=pl.col("label").str.to_lowercase().rank("dense") - 1)
    spellings = known.group_by("column").agg(pl.col("label").mode().min())
    classes = spellings.sort("column")["label"]
    if len(classes) < 2:
        raise TooLittleHistory(
            f"Learning needs examples of at least two labels, and there are {len(classes)}."
        )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"There are {len(classes):,} different labels, and the limit is {MOST_CLASSES}. "
            "The label column should hold a class, not a description."
        )
    labels = np.zeros((len(ids), len(classes)), dtype=bool)
    labels[known["node"].to_numpy(), known["column"].to_numpy()] = True
    return classes, labels
