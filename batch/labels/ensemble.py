"""The default: a linear model and a forest, both over a node's features and its surroundings."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from batch.labels import markov
from batch.labels.network import Beliefs, Floats, Network
from batch.labels.surroundings import surroundings

# Features are many and mostly noise, and surroundings are few: so features get the tighter prior.
FEATURE_SCALE = 1 / 3
SHRINKAGE = 1 / 6

# These bound the forest's time and memory, whatever the size of the file.
TREES = 100
EXAMPLES_A_TREE = 4000
FOREST_FEATURES = 250


def infer(network: Network) -> Beliefs:
    around = surroundings(network)
    return Beliefs((_linear(network, around) + _forest(network, around)) / 2)


def _linear(network: Network, around: Floats) -> Floats:
    features = sparse.hstack([network.features * FEATURE_SCALE, around], format="csr")
    training = markov.Training(SHRINKAGE)
    widened = replace(network, features=features)
    return markov.infer(widened, markov.NO_CLIQUES, training).probabilities


def _forest(network: Network, around: Floats) -> Floats:
    from sklearn.ensemble import ExtraTreesClassifier

    known, probabilities = network.known, network.labels.astype(float)
    uses = np.bincount(network.features.indices, minlength=network.features.shape[1])
    commonest = network.features[:, np.argsort(-uses, kind="stable")[:FOREST_FEATURES]]
    # The last column is there for a file with no features and no links.
    parts = [commonest.astype(np.float32).toarray(), around, np.zeros((len(known), 1))]
    columns = np.hstack(parts, dtype=np.float32)
    forest = ExtraTreesClassifier(TREES, max_features=0.1, random_state=0)
    if known.sum() > EXAMPLES_A_TREE:
        forest.set_params(bootstrap=True, max_samples=EXAMPLES_A_TREE)
    forest.fit(columns[known], network.labels[known].argmax(axis=1))
    probabilities[np.ix_(~known, forest.classes_)] = forest.predict_proba(columns[~known])
    return probabilities
