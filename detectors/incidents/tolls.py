"""Settle on a toll from the figures that witnesses give."""

import msgspec

from detectors.incidents.talk import FAST

MOST_CLAIMS = 24
FEWEST_CLAIMS = 6  # This many are kept however old they are.


class Toll(msgspec.Struct, array_like=True, gc=False):
    """The latest witnesses' figures for the dead, or for the wounded."""

    claims: dict[int, tuple[int, float]] = {}  # Each witness's count and time, oldest first.
    figure: int | None = None

    def claim(self, witness: int, count: int, time: float) -> None:
        claims = self.claims
        if witness in claims and count <= claims[witness][0]:
            return  # A stale retweet must not undo its source's own update.
        claims.pop(witness, None)
        claims[witness] = (count, time)
        while len(claims) > FEWEST_CLAIMS:
            oldest = next(iter(claims))
            if len(claims) <= MOST_CLAIMS and time - claims[oldest][1] <= FAST:
                break
            del claims[oldest]
        if len(claims) > 1 and count != self.figure:
            self._settle()

    def _settle(self) -> None:
        ranked = sorted([count for count, _ in self.claims.values()], reverse=True)
        # Tolls rise, so take the highest that two witnesses, and about a third of them, reach.
        reached = ranked[max(1, len(ranked) // 3 - 1)]
        # It comes down only once hardly anybody gives the old figure.
        if self.figure is None or reached > self.figure or ranked[len(ranked) // 12] < self.figure:
            self.figure = reached

    def adopt(self, other: "Toll", witnesses: set[int] | None = None) -> None:
        """Add another toll's claims, or only those of some of its witnesses."""
        for witness, (count, time) in other.claims.items():
            if witnesses is None or witness in witnesses:
                self.claim(witness, count, time)
