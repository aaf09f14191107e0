"""Features as the matrices that scikit-learn takes."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from detectors.classify.features import Columns
from detectors.classify.passages import Passages

SKETCH_SIZE = 12


def vectorise(passages: Passages, known: Columns) -> csr_matrix:
    rows, columns, values = known.find(passages)
    return csr_matrix((values[rows], (rows, columns)), (len(passages), len(known)))


def sketch(matrix: csr_matrix, weights: NDArray[np.float32]) -> NDArray[np.float64]:
    """Fold the features into a few sums, each feature counting as much as the SVM finds it tells.

    Unweighted, a text's nearest neighbours would be those that share its commonest words.
    """
    columns = np.arange(len(weights))
    folding = csr_matrix((weights, (columns, columns % SKETCH_SIZE)), (len(weights), SKETCH_SIZE))
    return np.asarray((matrix @ folding).toarray())
