"""The model-labelled training text in `examples/`, which covers what the public corpora lack.

A file has `attack` and `normal` lines. In a line, `{a|b}` is a choice and `{name}` is one of
the file's `[slots]`. `{n}` is a number and `{year}` a year. `{place}` and `{Name}` become
nonsense, so that there is no name to learn.
"""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from detectors.classify.training.example import Example
from detectors.records import Label

_FOLDER = Path(__file__).with_name("examples")
_INNERMOST = re.compile(r"\{([^{}]*)\}")
_VARIATIONS = 40
_WEIGHT = 0.5  # Variations of one line are far from independent.
_LABELS: tuple[Label, ...] = ("attack", "normal")


def invented_examples() -> Iterator[Example]:
    for path in sorted(_FOLDER.glob("*.toml")):
        file = tomllib.loads(path.read_text("utf-8"))
        slots = {name: choices.replace("\n", "") for name, choices in file["slots"].items()}
        for label in _LABELS:
            for number, line in enumerate(file[label].strip().splitlines()):
                chance = random.Random(line)
                texts = dict.fromkeys(_fill(line, slots, chance) for _ in range(_VARIATIONS))
                recording = f"{path.stem} {label} {number}"
                weight = _WEIGHT if len(texts) > 3 else 1.0
                yield from (Example(t, label, recording, weight, invented=True) for t in texts)


def _fill(line: str, slots: dict[str, str], chance: random.Random) -> str:
    def choose(braces: re.Match[str]) -> str:
        match braces[1]:
            case "n":
                return str(int(2 ** chance.uniform(1, 6.5)))
            case "year":
                return str(chance.randint(1970, 2020))
            case "place" | "Name":
                return "Q" + "".join(chance.choices("bcdfghjklmnpqrstvwxz", k=6))
            case name if name in slots:
                return chance.choice(slots[name].split("|"))
            case choices if "|" in choices:
                return chance.choice(choices.split("|"))
        raise ValueError(f"No slot {braces[0]} for the line: {line}")

    while "{" in line:
        line = _INNERMOST.sub(choose, line)
    return line
