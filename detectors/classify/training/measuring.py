"""Measure the methods on examples that their model has not seen."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold

from detectors.classify.classifier import Classifier
from detectors.classify.matching import Matcher
from detectors.classify.methods import LABELS
from detectors.classify.model import Model
from detectors.classify.training.example import Example
from detectors.classify.training.fitting import fit, parts, wording
from detectors.errors import InputError
from detectors.records import Label, Reading


def read_by_each(
    model: Model, matcher: Matcher, texts: Sequence[str], methods: Collection[str]
) -> dict[str, list[Reading]]:
    return {method: Classifier(model, matcher, method).read(texts) for method in methods}


def cross_validate(
    examples: Sequence[Example],
    extra: Sequence[Example],
    matcher: Matcher,
    methods: Collection[str],
    folds: int,
) -> dict[str, list[Reading]]:
    """Read each example with a model fitted on `extra` and on the other recordings."""
    recordings = [example.recording for example in examples]
    is_attack = [example.label != "normal" for example in examples]
    if min(len(set(recordings)), sum(is_attack), is_attack.count(False)) < folds:
        raise InputError(
            f"{folds} folds need at least as many recordings, attack posts and normal posts. "
            "Lower --folds, or use --no-refit."
        )
    wordings = [wording(passage) for passage in matcher.passages([e.text for e in examples])]
    readings: dict[str, dict[int, Reading]] = {method: {} for method in methods}
    for train, test in StratifiedGroupKFold(folds).split(is_attack, is_attack, parts(recordings)):
        tested = {wordings[n] for n in test}  # A retweet must not be on both sides.
        model = fit([*(examples[n] for n in train if wordings[n] not in tested), *extra], matcher)
        texts = [examples[n].text for n in test]
        for method, found in read_by_each(model, matcher, texts, methods).items():
            readings[method].update(zip(test, found, strict=True))
    return {method: [found[n] for n in range(len(examples))] for method, found in readings.items()}


def confusion(truth: Sequence[Label], readings: Sequence[Reading]) -> NDArray[np.int64]:
    """Count the examples by their true label (rows) and the label given (columns)."""
    matrix = np.zeros((len(LABELS), len(LABELS)), np.int64)
    given = [LABELS.index(reading.label) for reading in readings]
    np.add.at(matrix, ([LABELS.index(label) for label in truth], given), 1)
    return matrix


def figures(truth: Sequence[Label], readings: Sequence[Reading]) -> dict[str, float]:
    """Accuracy is over the three labels; the rest count "attack" and "severe" as one."""
    matrix = confusion(truth, readings)
    found, flagged, attacks = matrix[1:, 1:].sum(), matrix[:, 1:].sum(), matrix[1:].sum()
    errors = [reading.score - (t != "normal") for t, reading in zip(truth, readings, strict=True)]
    shares = {
        "accuracy": matrix.trace() / matrix.sum(),
        "precision": found / max(flagged, 1),
        "recall": found / max(attacks, 1),
        "f1": 2 * found / max(flagged + attacks, 1),
        "brier": np.square(errors).mean(),
    }
    return {name: round(float(share), 4) for name, share in shares.items()}
