"""Label a network by a method's name."""

import numpy as np

from batch.labels import cliques, ensemble, markov
from batch.labels.markov import Training
from batch.labels.network import Beliefs, Indices, Mask, Network
from detectors.errors import InputError

# Belief propagation holds arrays of about this many numbers.
LARGEST_ARRAY = 30_000_000


def methods_for(network: Network) -> list[str]:
    if network.actors is not None:
        return ["default", "flat", "dyad", "triad"]
    return ["default", "flat", *(kind for kind in ("loc", "loc+org") if kind in network.links)]


def infer(network: Network, method: str = "default", training: Training | None = None) -> Beliefs:
    """In a multi-label network, each class is judged by itself, so rows need not sum to 1."""
    if method not in methods_for(network):
        raise InputError(f"--method {method} needs links of that kind, and there are none.")
    if network.known.all():
        return Beliefs(network.labels.astype(float))
    if network.multi_label:
        classes = range(network.labels.shape[1])
        return _combined(
            [infer(network.one_against_the_rest(n), method, training) for n in classes]
        )
    if method == "default":
        return ensemble.infer(network)
    return markov.infer(network, _cliques(network, method), training or Training())


def guesses(network: Network, beliefs: Beliefs) -> Mask:
    """Each node's likeliest label; in a multi-label network, also all that are more than even."""
    probabilities = beliefs.probabilities
    likeliest = probabilities.argmax(axis=1)[:, None] == np.arange(probabilities.shape[1])
    return np.asarray(likeliest | (network.multi_label & (probabilities > 0.5)))


def _cliques(network: Network, method: str) -> Indices:
    if method == "flat":
        return markov.NO_CLIQUES
    if network.actors is None:
        found = network.links[method]
    else:
        found = (cliques.dyads if method == "dyad" else cliques.triads)(network.actors)
    classes = network.labels.shape[1]
    if len(found) * classes ** (found.shape[1] - 1) > LARGEST_ARRAY:
        raise InputError(
            f"{len(found):,} cliques of {classes} classes are too many for --method {method}. "
            "Use the default method."
        )
    return found


def _combined(each_class: list[Beliefs]) -> Beliefs:
    probabilities = np.column_stack([beliefs.probabilities[:, 0] for beliefs in each_class])
    converged = all_converged(each_class)
    return Beliefs(probabilities, converged, max(beliefs.rounds for beliefs in each_class))


def all_converged(runs: list[Beliefs]) -> bool | None:
    verdicts = [run.converged for run in runs if run.converged is not None]
    return all(verdicts) if verdicts else None
