"""Print each figure beside its target, and remember the misses."""

import sys


class Scorecard:
    def __init__(self) -> None:
        self.missed: list[str] = []

    def show(
        self, name: str, value: float, *, least: float | None = None, most: float | None = None
    ) -> None:
        met = (least is None or value >= least) and (most is None or value <= most)
        bounds = (("at least", least), ("at most", most))
        target = " ".join(f"{word} {bound:g}" for word, bound in bounds if bound is not None)
        figure = (
            f"{value:,.0f}" if abs(value) >= 100 or float(value).is_integer() else f"{value:.2f}"
        )
        print(f"{name:66} {figure:>10}  {target:14} {'' if met else 'MISSED'}".rstrip(), flush=True)
        if not met:
            self.missed.append(name)

    def finish(self) -> None:
        print("Missed: " + "; ".join(self.missed) if self.missed else "Every target was met.")
        sys.exit(bool(self.missed))
