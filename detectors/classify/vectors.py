"""Features as the matrices that scikit-learn takes."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from detectors.classify.features import Feature, scale

SKETCH_SIZE = 12


def vectorise(rows: Sequence[set[Feature]], columns: Mapping[Feature, int]) -> csr_matrix:
    known = [sorted([columns[feature] for feature in row if feature in columns]) for row in rows]
    lengths = [len(row) for row in known]
    values = np.repeat([scale(len(row)) for row in rows], lengths)
    indices = [column for row in known for column in row]
    return csr_matrix((values, indices, np.cumsum([0, *lengths])), (len(rows), len(columns)))


def sketch(matrix: csr_matrix, weights: NDArray[np.float32]) -> NDArray[np.float64]:
    """Fold the features into a few sums, each feature counting as much as the SVM finds it tells.

    Unweighted, a text's nearest neighbours would be those that share its commonest words.
    """
    columns = np.arange(len(weights))
    folding = csr_matrix((weights, (columns, columns % SKETCH_SIZE)), (len(weights), SKETCH_SIZE))
    return np.asarray((matrix @ folding).toarray())
