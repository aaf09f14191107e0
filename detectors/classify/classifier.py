"""The keyword gate, then a verdict and tolls for what passes it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from detectors.classify.lexicon import read_lexicon
from detectors.classify.matching import Matcher, Passage
from detectors.classify.methods import Verdict, judge_for
from detectors.classify.model import Model
from detectors.classify.severity import is_severe
from detectors.classify.tolls import read_toll
from detectors.records import Reading

# Texts are folded this many at a time, which keeps the working arrays in the processor's cache.
_CHUNK = 500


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

    def screen(self, texts: Sequence[str]) -> list[tuple[int, Reading]]:
        """Give the index and reading of each text that passes the gate, whatever its label."""
        screened: list[tuple[int, Reading]] = []
        for start in range(0, len(texts), _CHUNK):
            chunk = texts[start : start + _CHUNK]
            indices = self._matcher.candidates(chunk)
            passages = self._matcher.passages([chunk[index] for index in indices])
            passed = {start + i: p for i, p in zip(indices, passages, strict=True) if p.passes_gate}
            screened += zip(passed, self._read(list(passed.values())), strict=True)
        return screened

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """Give a reading of every text. One that the gate stops is normal, and is not weighed."""
        readings = [Reading("normal", 0.0, (0.0, 0.0, 0.0)) for _ in texts]
        for index, reading in self.screen(texts):
            readings[index] = reading
        return readings

    def _read(self, passages: list[Passage]) -> list[Reading]:
        return list(map(self._reading, passages, self._judge(passages)))

    def _reading(self, passage: Passage, verdict: Verdict) -> Reading:
        label, score = verdict
        toll = read_toll(passage)
        if label == "attack" and not self._learnt_severity and is_severe(passage, toll):
            label = "severe"
        normal, attack, severe = passage.counts
        weights = (normal * self._unit, attack * self._unit, severe * self._unit)
        words = passage.words
        found = {words[at]: None for at, keyword in passage.keywords.items() if keyword.opens_gate}
        return Reading(label, round(score, 4), weights, toll.killed, toll.wounded, tuple(found))
