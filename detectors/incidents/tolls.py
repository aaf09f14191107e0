"""Settle on a toll from the figures that witnesses give.

Tolls mostly rise, and a smaller figure is mostly a part of the whole: one victim, the children,
one hospital's patients. So a figure rises on a majority, and falls only on a consensus.
"""

from math import inf
from statistics import mode

import msgspec

from detectors.incidents.talk import FAST, HOUR

MOST_CLAIMS = 48
FEWEST_CLAIMS = 7  # This many are kept however old they are...
LAPSE = 100  # ...until this many voices have followed. A real toll is on many lips.
CONSENSUS = 5  # The fewest witnesses who can overturn a figure.
UNSETTLED = 6 * HOUR  # For this long, a figure may yet prove to be wildly wrong.


class Claim(msgspec.Struct, array_like=True, gc=False):
    count: int
    time: float
    turn: int  # How many voices the story had heard by then.
    revises: bool = False  # It says that it corrects the toll.


class Toll(msgspec.Struct, array_like=True, gc=False):
    """The latest witnesses' figures for the dead, or for the wounded."""

    claims: dict[int, Claim] = {}  # By witness, oldest first.
    figure: int | None = None
    since: float = 0.0  # When the figure was settled on.
    backers: int = 0  # How many have given it.
    corrected: int | None = None  # The last figure to be corrected, which stale posts repeat.

    def claim(self, witness: int, claim: Claim) -> None:
        claims = self.claims
        if earlier := claims.get(witness):
            if claim.count <= earlier.count and not claim.revises:
                return  # A stale retweet must not undo its source's own update.
            del claims[witness]
        claims[witness] = claim
        self._drop_stale(claim)
        if claim.count == self.figure:
            self.backers += 1
        elif self.figure is None or claim.count > self.figure:
            self._rise(claim)
        elif self._is_correction(claim, self.figure):
            self.corrected = self.figure
            # Those who gave another figure before the correction no longer have a say.
            self.claims = {w: c for w, c in claims.items() if c.count == claim.count}
            self._settle(claim.count, claim.time)

    def _drop_stale(self, latest: Claim) -> None:
        claims = self.claims
        while True:
            witness = next(iter(claims))
            oldest = claims[witness]
            room = MOST_CLAIMS if latest.time - oldest.time <= FAST else FEWEST_CLAIMS
            if len(claims) <= room and latest.turn - oldest.turn <= LAPSE:
                return
            del claims[witness]

    def _rise(self, latest: Claim) -> None:
        """Take the highest figure that most witnesses reach, leaving out the partial counts."""
        part = (self.figure or 0) / 2
        counts = sorted([claim.count for claim in self.claims.values() if claim.count >= part])
        # Among many claims, a rumour would win a bare majority now and then by chance.
        reached = counts[min((len(counts) - 1) // 2, len(counts) // 4 + 2)]
        if self.figure is not None and reached <= self.figure:
            return
        alike = [count for count in counts if reached <= count <= 1.2 * reached]
        # A big story has stray numbers, and any story has posts about one of its victims.
        wary = latest.turn > (FEWEST_CLAIMS if reached == 1 else LAPSE)
        agreed = len(alike) >= max(3 if wary else 2, len(counts) / 5)
        figure = mode(alike)
        if (agreed or self._is_outgrown()) and (figure != self.corrected or self._agree_on(figure)):
            self._settle(figure, latest.time)

    def _is_outgrown(self) -> bool:
        """While a toll climbs fast, witnesses agree only that it is far above the figure."""
        above = sum(claim.count >= 2 * (self.figure or inf) for claim in self.claims.values())
        return above >= max(CONSENSUS, len(self.claims) / 2)

    def _is_correction(self, latest: Claim, figure: int) -> bool:
        claims, count = self.claims.values(), latest.count
        if latest.revises and sum(c.revises and c.count == count for c in claims) >= 2:
            return True
        if count < 0.7 * figure and latest.time - self.since > UNSETTLED:
            return False
        if count <= 1 and sum(claim.count == count for claim in claims) <= self.backers:
            return False
        # Two versions of a toll often go round side by side, and must not take turns.
        return self._agree_on(count, CONSENSUS if self.corrected is None else 4 * CONSENSUS)

    def _agree_on(self, count: int, fewest: int = CONSENSUS) -> bool:
        """Whether three in four give this very count, and hardly anybody the present figure."""
        counts = [claim.count for claim in self.claims.values()]
        holdouts = counts.count(self.figure or 0)
        agreeing = counts.count(count)
        return agreeing >= max(fewest, 0.75 * len(counts)) and holdouts <= len(counts) // 12

    def _settle(self, figure: int, time: float) -> None:
        self.figure, self.since = figure, time
        self.backers = sum(claim.count == figure for claim in self.claims.values())

    def adopt(self, other: "Toll", turn: int, witnesses: set[int] | None = None) -> None:
        """Add another toll's claims, or only those of some of its witnesses."""
        for witness, claim in other.claims.items():
            if witnesses is None or witness in witnesses:
                self.claim(witness, Claim(claim.count, claim.time, turn, claim.revises))
        # An incident's figure may have outlasted the claims that it came from.
        if witnesses is None and other.figure is not None and other.backers > self.backers:
            self.figure, self.since, self.backers = other.figure, other.since, other.backers
