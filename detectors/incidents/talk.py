"""Running counts of the talk about a place, which fade with time."""

from math import exp, sqrt

import msgspec

from detectors.incidents.cues import ACCIDENT, BREAKING, DELIBERATE, DENIAL, FOLLOW_UP, OLD_NEWS

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

# How long a post takes to fade to 1/e of its weight, on each of three scales.
FAST = 30 * MINUTE
MEDIUM = 3 * HOUR
SLOW = 4 * DAY


class Talk(msgspec.Struct, array_like=True, gc=False):
    """Sums over independent posts. They come out the same in whatever order the posts arrive."""

    since: float
    time: float
    burst: float = 0.0  # Reports, fading fast.
    follow_ups: float = 0.0  # Those of them that tell of the hunt or the inquiry.
    alarms: float = 0.0  # Those of the rest that say it is happening now.
    denials: float = 0.0  # Fading fast.
    recent: float = 0.0  # Reports, fading at the medium pace, as do the next five.
    deliberate: float = 0.0  # Those of them that name a weapon or an attacker.
    breaking: float = 0.0  # Those of them that say it is happening now.
    old_news: float = 0.0
    accidents: float = 0.0
    echoes: float = 0.0  # Reports that also name the scene of a bigger story.
    history: float = 0.0  # Reports, fading slowly.

    def add(self, time: float, weight: float, cues: int, echo: bool) -> None:
        fast = medium = slow = 1.0
        gap = abs(time - self.time)
        fading = exp(-gap / FAST), exp(-gap / MEDIUM), exp(-gap / SLOW)
        if time > self.time:
            self.time = time
            self._fade(*fading)
        else:  # A late post has already faded.
            fast, medium, slow = fading
        if cues & DENIAL:
            self.denials += fast
        elif cues & OLD_NEWS:
            self.old_news += medium
        elif cues & ACCIDENT:
            self.accidents += medium
        elif echo:
            self.echoes += weight * medium
        else:
            self.burst += weight * fast
            self.recent += weight * medium
            self.history += weight * slow
            if cues & DELIBERATE:
                self.deliberate += weight * medium
            if cues & FOLLOW_UP:
                self.follow_ups += weight * fast
            elif cues & BREAKING:
                self.alarms += weight * fast
            if cues & BREAKING:
                self.breaking += weight * medium

    def _fade(self, fast: float, medium: float, slow: float) -> None:
        self.burst *= fast
        self.follow_ups *= fast
        self.alarms *= fast
        self.denials *= fast
        self.recent *= medium
        self.deliberate *= medium
        self.breaking *= medium
        self.old_news *= medium
        self.accidents *= medium
        self.echoes *= medium
        self.history *= slow

    def hand_over(self, heir: "Talk") -> None:
        """Pass on the recent reports, which turn out to be about the heir's place."""
        left = self.faded(heir.time)
        fast = left ** (MEDIUM / FAST)
        heir.burst += self.burst * fast
        heir.follow_ups += self.follow_ups * fast
        heir.alarms += self.alarms * fast
        heir.recent += self.recent * left
        heir.deliberate += self.deliberate * left
        heir.breaking += self.breaking * left
        heir.history += self.recent * left
        self.history -= self.recent
        self.burst = self.follow_ups = self.alarms = 0.0
        self.recent = self.deliberate = self.breaking = 0.0

    def faded(self, time: float) -> float:
        """What is left at `time` of the sums that fade at the medium pace."""
        return exp(-abs(time - self.time) / MEDIUM)

    def volume(self, time: float) -> float:
        """How much an attack here is being talked of, as news or not."""
        return (self.recent + self.old_news) * self.faded(time)

    def norm(self) -> float:
        """The usual reports an hour, leaving out the last few hours; 0 if there are too few."""
        earlier = self.history - self.recent
        if earlier < 3:
            return 0.0
        age = self.time - self.since
        watched = SLOW * (1 - exp(-age / SLOW)) - MEDIUM * (1 - exp(-age / MEDIUM))
        return earlier / max(watched, MEDIUM) * HOUR

    def is_above_norm(self) -> bool:
        """Twice the usual burst, since talk has its busy hours, and three deviations more."""
        usual = self.norm() * FAST / HOUR
        return not usual or self.burst >= 1 + 2 * usual + 3 * sqrt(usual)

    def is_surging(self) -> bool:
        """Far more reports in the last half hour than the hours before would lead one to expect."""
        return self.burst >= 4 + self.recent / 3 and self.is_urgent() and self.is_above_norm()

    def is_alarmed(self) -> bool:
        """Whether reports that it is happening now have suddenly taken over the talk."""
        return self.alarms >= max(2.5 + self.breaking / 3, self.burst / 3)

    def follows_up(self) -> bool:
        """Whether the latest reports tell of what came after an attack, however breaking it is."""
        return self.follow_ups >= self.burst / 3

    def is_urgent(self) -> bool:
        """Later talk of an attack seldom says "breaking" or "right now". The first talk does."""
        return self.breaking >= max(0.5, self.recent / 4)

    def looks_back(self) -> bool:
        """Whether vigils, funerals and yesterdays are common, and outnumber the urgent reports."""
        return self.old_news > max(0.9, 1.5 * self.breaking, self.recent / 10)
