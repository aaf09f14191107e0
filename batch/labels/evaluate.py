"""The paper's tables on the user's data: cross-validated accuracy, method by method."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from batch.labels import cliques
from batch.labels.folds import balanced_folds, links_inside
from batch.labels.markov import NO_CLIQUES, Training
from batch.labels.methods import all_converged, guesses, infer, methods_for
from batch.labels.network import Beliefs, Indices, Mask, Network, among
from batch.labels.task import Task
from batch.outcome import TooLittleHistory

TRIVIAL = "commonest label"


def split(network: Network, count: int, seed: int) -> tuple[list[Mask], list[int]]:
    """The labelled nodes of each fold, and the number of links inside each."""
    known = network.known
    if known.sum() < 2 * count:
        raise TooLittleHistory(
            f"{count} folds need {2 * count} labelled rows, and there are {known.sum()}."
        )
    pairs = among(known, _links(network))
    strata = np.unique(network.labels[known], axis=0, return_inverse=True)[1].ravel()
    folds = np.full(len(known), -1)
    folds[known] = balanced_folds(strata, pairs, count, seed)
    return [folds == fold for fold in range(count)], links_inside(folds[known], pairs).tolist()


def compare(task: Task, folds: list[Mask], training: Training) -> pl.DataFrame:
    """A row for each experiment and method."""
    rows = [
        {"experiment": name, "method": method, **_measure(network, method, folds, training)}
        for name, network in _experiments(task)
        for method in [*methods_for(network), TRIVIAL]
    ]
    return pl.DataFrame(rows, schema_overrides={"converged": pl.Boolean})


def _experiments(task: Task) -> Iterator[tuple[str, Network]]:
    network = task.network
    yield "all labels", network
    if network.actors is not None:
        # The paper's figures 3 (with less evidence) and 2.
        yield "no features", replace(network, features=network.features[:, :0])
        for column, name in enumerate(task.classes):
            yield f"{name} or not", network.one_against_the_rest(column)


def _measure(
    network: Network, method: str, folds: list[Mask], training: Training
) -> dict[str, Any]:
    runs, right, sureness = [], [], []
    for hidden in folds:
        shown = network.hiding(hidden)
        beliefs = _commonest(shown) if method == TRIVIAL else infer(shown, method, training)
        runs.append(beliefs)
        right.append((guesses(network, beliefs) == network.labels)[hidden].all(axis=1))
        sureness.append(beliefs.probabilities[hidden].max(axis=1))
    return {
        "accuracy": np.concatenate(right).mean().round(4),
        "mean_probability": np.concatenate(sureness).mean().round(4),
        "converged": all_converged(runs),
    }


def _commonest(network: Network) -> Beliefs:
    shares = network.labels[network.known].mean(axis=0)
    return Beliefs(np.broadcast_to(shares, network.labels.shape))


def _links(network: Network) -> Indices:
    if network.actors is not None:
        return cliques.dyads(network.actors)
    return np.unique(np.vstack([NO_CLIQUES, *network.links.values()]), axis=0)
