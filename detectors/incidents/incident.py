"""An incident's own state: what subscribers were last told, and when it ends."""

from typing import Literal

import msgspec

from detectors.incidents.cues import MEANS
from detectors.incidents.talk import DAY, HOUR
from detectors.records import Place

QUIET = 8 * HOUR  # It closes after this long with no new witness...
LONGEST = 3 * DAY  # ...or this long after it was first seen.

ANY_MEANS = sum(MEANS)

Standing = Literal["reported", "disputed", "retracted"]


class Told(msgspec.Struct, array_like=True, gc=False):
    """The facts in the last alert."""

    time: float
    place: Place
    killed: int | None = None
    wounded: int | None = None
    well_attested: bool = False


class Incident(msgspec.Struct, array_like=True, gc=False):
    id: str
    first_seen: float
    deadline: float
    told: Told
    witnesses: int = 0
    weight: float = 0.0
    denials: int = 0
    denials_in_a_row: int = 0
    means: dict[int, int] = {}  # How many witnesses gave each set of cues to the means.
    standing: Standing = "reported"
    verification: Literal["unverified", "confirmed", "dismissed"] = "unverified"
    region: str | None = None  # While its scene is in doubt, the region that it is known to be in.
    alerts: int = 0
    most_dead: int = 0  # The most that any alert has given.
    gravest: int = 5

    def extend(self, time: float) -> None:
        if time + QUIET > self.deadline:
            self.deadline = min(time + QUIET, self.first_seen + LONGEST)

    def count_witness(self, time: float, weight: float, cues: int) -> None:
        self.extend(time)
        self.witnesses += 1
        self.weight += weight
        self.denials_in_a_row = 0
        if means := cues & ANY_MEANS:
            self.means[means] = self.means.get(means, 0) + 1

    def count_denial(self) -> None:
        self.denials += 1
        self.denials_in_a_row += 1

    def kind(self) -> str:
        """The kind of attack that most witnesses describe."""
        return MEANS[max(MEANS, key=self._describing)] if self.means else "attack"

    def usual_means(self) -> int:
        """The cues to every kind of attack that a tenth of those who name one describe."""
        least = sum(self.means.values()) / 10
        return sum(cue for cue in MEANS if self._describing(cue) > least)

    def _describing(self, cue: int) -> int:
        return sum(witnesses for cues, witnesses in self.means.items() if cues & cue)

    def is_silenced(self) -> bool:
        """It still soaks up the talk, but subscribers have heard the last of it."""
        return self.standing == "retracted" or self.verification == "dismissed"

    def confidence(self) -> float:
        """A rank from 0 to 1, by the weight of witnesses. It is not a calibrated probability."""
        if self.verification != "unverified":
            return float(self.verification == "confirmed")
        trust = {"reported": 0.95, "disputed": 0.4, "retracted": 0.05}[self.standing]
        return round(trust * self.weight / (self.weight + 1), 2)
