"""Everything that is being said about one place, before and during an incident."""

import msgspec

from detectors.alerts import Evidence
from detectors.incidents.cues import DENIAL, PINNED, REVISION
from detectors.incidents.geography import is_wide, sharpness
from detectors.incidents.incident import QUIET, Incident
from detectors.incidents.report import Report, origin_of
from detectors.incidents.talk import DAY, FAST, HOUR, Talk
from detectors.incidents.tolls import Claim, Toll
from detectors.incidents.wording import is_copy
from detectors.records import Place

WINDOW = 3 * HOUR  # Reports further apart do not corroborate each other.
AFTERGLOW = 7 * DAY  # For this long after an incident, talk of its place is probably about it.
MEMORY = 14 * DAY  # A place's norm outlasts its last report by this long.
VOICES_KEPT = 16
QUOTES_KEPT = 4
PLACES_KEPT = 6


class Voice(msgspec.Struct, array_like=True, gc=False):
    """An independent post, remembered so that its copies and its author count once."""

    time: float
    weight: float
    cues: int
    wording: int
    origin: int
    author: int


class Vote(msgspec.Struct, array_like=True, gc=False):
    place: Place
    weight: float
    time: float  # Of the latest report that named it.
    sharpness: float


class Story(msgspec.Struct, array_like=True, eq=False, gc=False):
    serial: int
    place: Place
    talk: Talk
    voices: list[Voice] = []
    quotes: list[Evidence] = []
    votes: list[Vote] = []  # The names that reports give to the scene.
    pinned: int = 0  # Witnesses who said which of the places of this name they meant.
    unplaced: int = 0  # Voices that named no place.
    heard: int = 0  # Voices in all.
    killed: Toll = msgspec.field(default_factory=Toll)
    wounded: Toll = msgspec.field(default_factory=Toll)
    incident: Incident | None = None
    last_incident: float | None = None  # When the last one here ended.
    routine: bool = False  # It had a norm even before its latest incident.
    joined: str | None = None  # The incident close by that its reports proved to be about.
    stray: Report | None = None  # A lone report from after a long silence: its date may be wrong.

    def covers(self, time: float) -> bool:
        """Posts from quite another time, such as another recording, make another story."""
        return self.talk.since - DAY <= time <= self.talk.time + MEMORY

    def is_live(self, time: float) -> bool:
        incident = self.incident
        return incident is not None and incident.first_seen - QUIET < time < incident.deadline

    def was_live(self, time: float) -> bool:
        """Whether a post of this time is from a backlog, sent before the last incident ended."""
        return self.last_incident is not None and time < self.last_incident

    def is_in_afterglow(self, time: float) -> bool:
        """Whether an incident here ended lately, even if that has not been announced yet."""
        ended = self.last_incident
        if self.incident and self.incident.deadline <= time:
            ended = self.incident.deadline
        return ended is not None and time - ended < AFTERGLOW

    def has_flared_up(self) -> bool:
        """A second attack need not outshout a norm that only the first one has made."""
        return not self.routine and self.talk.is_alarmed() and not self.talk.follows_up()

    def witnesses(self, time: float) -> list[Voice]:
        return [v for v in self.voices if v.weight and abs(time - v.time) <= WINDOW]

    def support(self) -> float:
        """The weight of the reports that named this very scene."""
        return sum(vote.weight for vote in self.votes)

    def source_of(self, report: Report | Voice) -> Voice | None:
        """The earlier voice that this one merely repeats."""
        wording, origin, author = report.wording, report.origin, report.author or -1
        least = min(4, wording.bit_count() - 1)  # A quick way to rule out most voices.
        for voice in self.voices:
            repeats = (
                ((voice.wording & wording).bit_count() >= least and is_copy(voice.wording, wording))
                or voice.origin == origin
                or (voice.author == author and abs(report.time - voice.time) <= QUIET)
            )
            # A denial often quotes the claim, or comes from its author.
            if repeats and not (voice.cues ^ report.cues) & DENIAL:
                return voice
        return None

    def hear(self, report: Report, echo: bool) -> None:
        """Take in an independent post. An echo says where, but is no witness."""
        time, cues, weight = report.time, report.cues, 0.0 if echo else report.weight
        self.talk.add(time, report.weight, cues, echo)
        self.heard += 1
        self.voices.append(Voice(time, weight, cues, report.wording, report.origin, report.author))
        if len(self.voices) > VOICES_KEPT:
            del self.voices[0]
        wide = is_wide(self.place)
        if report.weight and report.place and is_wide(report.place) == wide:
            self.vote(self.place if wide else report.place, report.weight, time)
            self.pinned += bool(cues & PINNED)
        # Before an incident opens, every witness is evidence. After, only the telling ones are.
        if (weight >= 0.5 or cues & DENIAL) if self.incident else weight:
            self.quote(report.evidence)

    def note_toll(self, witness: int, report: Report) -> None:
        revises = bool(report.cues & REVISION)
        if report.killed is not None:
            self.killed.claim(witness, Claim(report.killed, report.time, self.heard, revises))
        if report.wounded is not None:
            self.wounded.claim(witness, Claim(report.wounded, report.time, self.heard, revises))

    def quote(self, evidence: Evidence) -> None:
        """Keep the first two posts and the latest two."""
        self.quotes.append(evidence)
        if len(self.quotes) > QUOTES_KEPT:
            del self.quotes[QUOTES_KEPT // 2]

    def vote(self, place: Place, weight: float, time: float) -> None:
        for vote in self.votes:
            if vote.place.lat == place.lat and vote.place.name == place.name:
                vote.weight += weight
                if time > vote.time:
                    vote.time = time
                return
        if len(self.votes) == PLACES_KEPT:
            self.votes.remove(min(self.votes, key=lambda vote: vote.weight))
        self.votes.append(Vote(place, weight, time, sharpness(place)))

    def best_place(self) -> Place:
        """The most named scene, allowing that reports name a big city for a small one nearby."""
        if len(self.votes) < 2:
            return self.votes[0].place if self.votes else self.place
        return max(self.votes, key=self._standing).place

    def _standing(self, vote: Vote) -> float:
        if vote.place.name == self.place.name:
            return 1.5 * vote.weight * vote.sharpness
        return (vote.weight - 1) * vote.sharpness  # One report moves nothing.

    def absorb(self, other: "Story", time: float) -> None:
        """Take over another story's witnesses, which turn out to speak of this scene."""
        new = [voice for voice in other.witnesses(time) if not self.source_of(voice)]
        self.voices = sorted(self.voices + new, key=lambda voice: voice.time)[-VOICES_KEPT:]
        quotes, self.quotes = self.quotes + other.quotes, []
        for evidence in sorted(quotes, key=lambda evidence: evidence.time):
            self.quote(evidence)
        witnesses = None if other.incident else {voice.origin for voice in new}
        self.killed.adopt(other.killed, self.heard, witnesses)
        self.wounded.adopt(other.wounded, self.heard, witnesses)
        other.voices = []
        other.start_afresh()

    def start_afresh(self) -> None:
        """Drop what was said of one attack, keeping the place's norm."""
        self.quotes, self.votes, self.pinned, self.unplaced = [], [], 0, 0
        self.killed, self.wounded, self.heard = Toll(), Toll(), 0

    def keep_only_news(self, time: float) -> None:
        """Drop what is too old to be of this attack. Where talk is routine, little is new."""
        since = time - (FAST if self.talk.norm() >= 1 else WINDOW)
        self.voices = [voice for voice in self.voices if voice.time >= since]
        self.quotes = [quote for quote in self.quotes if quote.time.timestamp() >= since]
        origins = {voice.origin for voice in self.voices}
        killed, wounded, self.killed, self.wounded = self.killed, self.wounded, Toll(), Toll()
        self.heard = len(self.voices)
        self.killed.adopt(killed, self.heard, origins)
        self.wounded.adopt(wounded, self.heard, origins)
        if self.talk.norm():  # Where the routine talk points is no guide either.
            self.votes = [vote for vote in self.votes if vote.time >= since]
            for vote in self.votes:
                vote.weight = min(vote.weight, 1.0)

    def size(self) -> int:
        """Roughly how many bytes it adds to a snapshot."""
        claims = len(self.killed.claims) + len(self.wounded.claims)
        quotes = len(self.quotes) + bool(self.stray)
        return 100 + 60 * (len(self.voices) + len(self.votes)) + 150 * quotes + 16 * claims

    def held(self) -> list[Evidence]:
        return [*self.quotes, self.stray.evidence] if self.stray else self.quotes

    def forget(self, post_ids: set[str]) -> None:
        """Deleted posts lose their text, and can no longer help to open an incident."""
        for evidence in [evidence for evidence in self.held() if evidence.id in post_ids]:
            evidence.text = None
            if self.stray and evidence is self.stray.evidence:
                self.stray = None
            elif not self.incident:
                self.quotes.remove(evidence)
                self.voices = [v for v in self.voices if v.origin != origin_of(evidence.id)]
