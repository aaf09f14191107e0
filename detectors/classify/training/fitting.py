"""Fit every method on labelled examples."""

import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.svm import LinearSVC

from detectors.classify.features import Columns, Feature, features, is_concept
from detectors.classify.matching import Matcher
from detectors.classify.methods import LABELS, capped_counts
from detectors.classify.model import Header, Model
from detectors.classify.passages import Passage, Passages
from detectors.classify.severity import are_severe
from detectors.classify.tolls import read_tolls
from detectors.classify.training.example import Example
from detectors.classify.training.names import names_in
from detectors.classify.training.paper import fit_paper
from detectors.classify.vectors import sketch, vectorise
from detectors.errors import InputError
from detectors.records import Label

SPAN_MINUTES = 720.0  # Reports of an attack were labelled over its first twelve hours.
# Chosen on left-out recordings: under one ordinary post in a thousand, with a margin.
THRESHOLD = 0.4
_COST = 0.5
_CONCEPT_EMPHASIS = 2.0  # Makes the SVM prefer concepts, which carry over, to single words.
_FOLDS = 5
_MOST_PARTS = 200
_LEAST_EXAMPLES = 10
_LEAST_RECORDINGS = 4  # A feature seen in fewer belongs to one story.
_MOST_NEIGHBOURS = 8000
_CONTRADICTION = 0.6  # The margin by which a doubtful label must be wrong to be dropped.


def fit(examples: Sequence[Example], matcher: Matcher, names: Collection[str] = ()) -> Model:
    """Fit on the examples that pass the gate. No feature holds a name, or a word of `names`."""
    examples = _distinct_past_gate(examples, matcher)
    passages = matcher.passages([example.text for example in examples])
    table = _Table(examples, passages, names)
    everything = np.ones(len(examples), bool)
    svm, kept = table.fit_svm(everything)
    slope, offset = table.calibrate(kept)
    grades = np.array([LABELS.index(label) for label in graded(examples, passages)])
    paper = fit_paper(capped_counts(passages)[kept], grades[kept], SPAN_MINUTES)
    sample = np.random.default_rng(0).permutation(np.flatnonzero(kept))[:_MOST_NEIGHBOURS]
    bias = float(svm.intercept_[0])
    return Model(
        Header(table.features, bias, slope, offset, THRESHOLD, SPAN_MINUTES, paper.ratio),
        (svm.coef_[0] * table.emphasis).astype(np.float32),
        sketch(table.matrix[sample], svm.coef_[0]).astype(np.float16),
        table.is_attack[sample],
        paper.svm,
        paper.knn,
    )


def fold_of(recording: str, folds: int) -> int:
    return zlib.crc32(recording.encode()) % folds


def parts(recordings: Sequence[str]) -> list[int]:
    """Bundle the recordings into groups to split by, since splitting is slow with thousands."""
    numbers = {name: n for n, name in enumerate(dict.fromkeys(recordings))}
    return [numbers[name] % _MOST_PARTS for name in recordings]


class _Table:
    """The examples as a matrix, with a column for each feature that may be learnt."""

    def __init__(
        self, examples: Sequence[Example], passages: Passages, names: Collection[str]
    ) -> None:
        self.is_attack = attack = np.array([e.label != "normal" for e in examples], bool)
        if min(attack.sum(), (~attack).sum()) < _LEAST_EXAMPLES:
            raise InputError(
                f"Training needs {_LEAST_EXAMPLES} different attack posts and {_LEAST_EXAMPLES} "
                f"normal ones that hold a keyword; there are {attack.sum()} and "
                f"{(~attack).sum()}. Label more posts, or add words to the lexicon."
            )
        texts = [example.text for example in examples]
        recordings = [example.recording for example in examples]
        if min(len({*compress(recordings, side)}) for side in (attack, ~attack)) < _FOLDS:
            recordings = texts  # Too few to hold any out whole.
        self.features = _learnable(features(passages), recordings, names_in(texts) | {*names})
        self.emphasis = np.array([_CONCEPT_EMPHASIS if is_concept(f) else 1 for f in self.features])
        matrix = vectorise(passages, Columns(self.features))
        self.matrix: csr_matrix = matrix.multiply(self.emphasis).tocsr()
        self.weight = np.array([example.weight for example in examples])
        self.doubtful = np.array([example.doubtful for example in examples], bool)
        self.parts = parts(recordings)

    def fit_svm(self, rows: NDArray[np.bool_]) -> tuple[LinearSVC, NDArray[np.bool_]]:
        """Fit on the sure labels, then again with the doubtful ones that agree. Give those used."""
        svm = self._svm(rows & ~self.doubtful)
        if not self.doubtful.any():
            return svm, rows
        agreement = svm.decision_function(self.matrix) * np.where(self.is_attack, 1, -1)
        kept = rows & (~self.doubtful | (agreement > -_CONTRADICTION))
        return self._svm(kept), kept

    def calibrate(self, rows: NDArray[np.bool_]) -> tuple[float, float]:
        """Fit Platt's sigmoid to margins on recordings that the SVM had not seen."""
        splits = StratifiedGroupKFold(_FOLDS).split(self.is_attack, self.is_attack, self.parts)
        margins = np.zeros(len(rows))
        for _, test in splits:
            seen = rows.copy()
            seen[test] = False
            margins[test] = self._svm(seen).decision_function(self.matrix[test])
        platt = LogisticRegression().fit(
            margins[rows, None], self.is_attack[rows], self.weight[rows]
        )
        return float(platt.coef_[0, 0]), float(platt.intercept_[0])

    def _svm(self, rows: NDArray[np.bool_]) -> LinearSVC:
        svm = LinearSVC(C=_COST, dual=True, tol=1e-2, random_state=0)
        return svm.fit(self.matrix[rows], self.is_attack[rows], self.weight[rows])


def _distinct_past_gate(examples: Sequence[Example], matcher: Matcher) -> list[Example]:
    """Keep the first of each wording, so that a much-retweeted post counts once."""
    candidates = [examples[n] for n in matcher.candidates([example.text for example in examples])]
    distinct: dict[tuple[str, ...], Example] = {}
    passages = matcher.passages([example.text for example in candidates])
    for example, passage in compress(zip(candidates, passages, strict=True), passages.pass_gate):
        distinct.setdefault(wording(passage), example)
    return list(distinct.values())


def wording(passage: Passage) -> tuple[str, ...]:
    return tuple(word for word in passage.words if word not in ".,")


def _learnable(
    rows: Sequence[set[Feature]], recordings: Sequence[str], banned: set[str]
) -> list[Feature]:
    seen: dict[str, set[Feature]] = {}
    for row, recording in zip(rows, recordings, strict=True):
        seen.setdefault(recording, set()).update(row)
    spread = Counter(feature for found in seen.values() for feature in found)
    learnable = [
        feature
        for feature, count in spread.items()
        if count >= _LEAST_RECORDINGS
        and banned.isdisjoint(feature.split() if isinstance(feature, str) else feature)
    ]
    return sorted(learnable, key=str)


def graded(examples: Sequence[Example], passages: Passages) -> list[Label]:
    """Give the labels. Where no label of their source says severe, the rule decides."""
    own = any(example.label == "severe" for example in examples)
    severe = are_severe(passages, read_tolls(passages))
    return [
        "severe"
        if example.label == "attack" and (example.invented or not own) and is_severe
        else example.label
        for example, is_severe in zip(examples, severe, strict=True)
    ]
