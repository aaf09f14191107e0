"""The keyword gate, then a verdict and tolls for what passes it."""

from collections.abc import Sequence
from itertools import compress, repeat
from pathlib import Path
from typing import Self

from detectors.chunks import chunks
from detectors.classify.lexicon import read_lexicon
from detectors.classify.matching import Matcher
from detectors.classify.methods import judge_for
from detectors.classify.model import Model
from detectors.classify.passages import Passages
from detectors.classify.severity import are_severe
from detectors.classify.tolls import read_tolls
from detectors.records import Reading

# Texts are worked on this many characters at a time, so that the arrays fit the processor's cache.
_CHUNK = 100_000


class Classifier:
    def __init__(self, model: Model, matcher: Matcher, method: str = "svm") -> None:
        self._matcher = matcher
        self._judge = judge_for(method, model)
        # A multiple of 1/64 is exact in binary, so that weights print as short numbers.
        self._unit = max(round(model.header.span_minutes * model.header.ratio * 64), 1) / 64
        self._learnt_severity = method.startswith("paper")

    @classmethod
    def load(
        cls, model: Path | None = None, lexicon: Path | None = None, method: str = "svm"
    ) -> Self:
        return cls(Model.load(model), Matcher(read_lexicon(lexicon)), method)

    def screen(self, texts: Sequence[str], *, keywords: bool = False) -> list[tuple[int, Reading]]:
        """Give the index and reading of each text that passes the gate, whatever its label."""
        candidates = [
            start + index
            for start, chunk in chunks(texts, _CHUNK)
            for index in self._matcher.candidates(chunk)
        ]
        screened: list[tuple[int, Reading]] = []
        for start, chunk in chunks([texts[index] for index in candidates], _CHUNK):
            passages = self._matcher.passages(chunk)
            indices = candidates[start : start + len(chunk)]
            readings = zip(indices, self._read(passages, keywords), strict=True)
            screened += compress(readings, passages.pass_gate.tolist())
        return screened

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """Give a reading of every text. One that the gate stops is normal, and is not weighed."""
        readings = [Reading("normal", 0.0, (0.0, 0.0, 0.0)) for _ in texts]
        for index, reading in self.screen(texts, keywords=True):
            readings[index] = reading
        return readings

    def _read(self, passages: Passages, keywords: bool) -> list[Reading]:
        labels, scores = self._judge(passages)
        tolls = read_tolls(passages)
        if not self._learnt_severity:
            graded = zip(labels, are_severe(passages, tolls), strict=True)
            labels = [
                "severe" if severe and label == "attack" else label for label, severe in graded
            ]
        weights = zip(*(passages.counts.T * self._unit).tolist(), strict=True)
        killed, wounded = [toll.killed for toll in tolls], [toll.wounded for toll in tolls]
        words = passages.gate_words() if keywords else repeat(())
        return list(map(Reading, labels, scores.round(4).tolist(), weights, killed, wounded, words))
