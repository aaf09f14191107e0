"""Settle on a toll from the figures that witnesses give."""

import msgspec

CLAIMS_KEPT = 16


class Toll(msgspec.Struct, array_like=True, gc=False):
    """The latest witnesses' figures for the dead, or for the wounded."""

    claims: dict[int, int] = {}  # By witness, oldest first.
    figure: int | None = None

    def claim(self, witness: int, count: int) -> None:
        # A stale retweet must not undo its source's own update.
        self.claims[witness] = max(count, self.claims.pop(witness, 0))
        if len(self.claims) > CLAIMS_KEPT:
            del self.claims[next(iter(self.claims))]
        if len(self.claims) < 2:
            return
        # Tolls rise, so take the highest that two witnesses, and a fifth of them, reach.
        counts = sorted(self.claims.values(), reverse=True)
        reached = counts[max(1, len(counts) // 5)]
        # It comes down only once nobody gives the old figure any more.
        if self.figure is None or reached > self.figure or counts[0] < self.figure:
            self.figure = reached

    def among(self, witnesses: set[int]) -> "Toll":
        """The toll by the word of these witnesses alone."""
        toll = Toll()
        for witness, count in self.claims.items():
            if witness in witnesses:
                toll.claim(witness, count)
        return toll
