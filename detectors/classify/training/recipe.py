"""Rebuild the shipped model, or measure it with each attack left out of training.

python -m detectors.classify.training.recipe CORPORA [--without NAME]... [--out FILE] [--measure]
"""

import argparse
import sys
from collections.abc import Collection
from pathlib import Path

import numpy as np

from detectors.classify.lexicon import read_lexicon
from detectors.classify.matching import Matcher
from detectors.classify.methods import METHODS
from detectors.classify.model import SHIPPED, Model
from detectors.classify.training.corpora import Corpora, recording_name
from detectors.classify.training.fitting import fit, fold_of, wording
from detectors.classify.training.invented import invented_examples
from detectors.classify.training.measuring import read_by_each
from detectors.classify.training.names import names_in
from detectors.errors import InputError

_GROUPS = ("attack", "ordinary", "figurative", "other_crisis")
_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.001)


class Recipe:
    def __init__(self, folder: Path) -> None:
        self.matcher = Matcher(read_lexicon())
        self.corpora = Corpora(folder, self.matcher)
        examples = [*self.corpora.examples(), *invented_examples()]
        # Most posts stop at the gate, but all of them show which words are names.
        self._names = self.corpora.names() | names_in([example.text for example in examples])
        self._examples = [examples[n] for n in self.matcher.candidates([e.text for e in examples])]
        self._wordings = list(map(wording, self.matcher.passages([e.text for e in self._examples])))

    def build(self, without: Collection[str] = ()) -> Model:
        """Fit on all but the named recordings, and on no copy of their posts."""
        pairs = list(zip(self._examples, self._wordings, strict=True))
        left_out = {words for example, words in pairs if example.recording in without}
        kept = [example for example, words in pairs if words not in left_out]
        return fit(kept, self.matcher, self._names)

    def measure(self) -> None:
        """Read each labelled post with a model that saw nothing of its recording."""
        rows = self.corpora.labelled
        groups = np.array([row.group for row in rows])
        homes = np.array([self.corpora.recording_of(row.text) for row in rows])
        attacks = sorted(set(homes[groups == "attack"].tolist()))
        others = {e.recording for e in self._examples if not e.invented} | set(homes.tolist())
        folds = {name: fold_of(name, len(attacks)) for name in others}
        folds |= {name: n for n, name in enumerate(attacks)}
        flagged = {method: np.zeros(len(rows), bool) for method in METHODS}
        scores = np.zeros(len(rows))
        for fold in range(len(attacks)):
            model = self.build({name for name in folds if folds[name] == fold})
            test = [n for n, home in enumerate(homes) if folds[home] == fold]
            readings = read_by_each(model, self.matcher, [rows[n].text for n in test], METHODS)
            for method, found in readings.items():
                flagged[method][test] = [reading.label != "normal" for reading in found]
            scores[test] = [reading.score for reading in readings["svm"]]

        truth = groups == "attack"
        print("share flagged", *_GROUPS, "F1", *attacks, sep="\t")
        for method, flags in flagged.items():
            shares = [flags[groups == group].mean() for group in _GROUPS]
            shares.append(2 * (flags & truth).sum() / (flags.sum() + truth.sum()))
            shares += [flags[truth & (homes == attack)].mean() for attack in attacks]
            print(method, *(f"{share:.4f}" for share in shares), sep="\t")
        print("\nscore from\tposts\tmean score\tshare of attack reports")
        for band, low in enumerate(_BANDS[:-1]):
            if (within := np.digitize(scores, _BANDS) == band + 1).any():
                mean, share = scores[within].mean(), truth[within].mean()
                print(f"{low}\t{within.sum()}\t{mean:.3f}\t{share:.3f}")


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Rebuild or measure the shipped post classifier.")
    parser.add_argument("corpora", type=Path, help="the folder of public recordings")
    parser.add_argument("--without", action="append", default=[], help="a recording to leave out")
    parser.add_argument("--out", type=Path, help="where to write, in place of the shipped model")
    parser.add_argument("--measure", action="store_true", help="print left-out figures instead")
    arguments = parser.parse_args(words)
    if arguments.without and not arguments.out:
        parser.error("--without needs --out, so that the shipped model stays whole")
    try:
        recipe = Recipe(arguments.corpora)
        without = set(map(recording_name, arguments.without))
        if unknown := without - {*recipe.corpora.attacks, *recipe.corpora.quiet}:
            raise InputError(f"No such recording: {', '.join(sorted(unknown))}")
        if arguments.measure:
            recipe.measure()
        else:
            recipe.build(without).save(arguments.out or SHIPPED)
    except (InputError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
