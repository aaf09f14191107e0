"""Follow the stream of detections, and say when an incident opens, changes or ends."""

from collections.abc import Sequence
from datetime import datetime
from zlib import crc32

from detectors.alerts import Alert, Evidence, Verdict
from detectors.incidents import snapshot
from detectors.incidents.atlas import Atlas
from detectors.incidents.cues import DENIAL
from detectors.incidents.desk import ANY_MEANS, Desk
from detectors.incidents.geography import is_wide
from detectors.incidents.incident import QUIET, Incident
from detectors.incidents.kinship import are_one, misplaced_incident
from detectors.incidents.ledger import Ledger
from detectors.incidents.opening import backers, should_open
from detectors.incidents.report import Report, report_of
from detectors.incidents.routing import LOUD, bigger_story, scene_of, story_of
from detectors.incidents.seen import Seen
from detectors.incidents.story import MEMORY, WINDOW, Story
from detectors.incidents.talk import DAY, HOUR, Talk
from detectors.records import Detection, Place

MAX_STORIES = 3000
LATENESS = HOUR  # `advance` waits this long for stragglers before it ends anything.
YESTERDAY = 18 * HOUR  # A new surge this long after an incident began is another attack.
LAST_TIME = 1000 * 365 * DAY


class Tracker:
    """Every decision rests on the posts' own times, so a replay gives the same alerts.

    There is no shared clock for a misdated post to move: each story keeps its own time.
    """

    def __init__(self, exercise: bool = False) -> None:
        self._load(snapshot.Snapshot(snapshot.VERSION, exercise, 0, 0.0, [], [], {}, {}))

    def observe(self, detections: Sequence[Detection]) -> list[Alert]:
        for detection in detections:
            post, place = detection.post, detection.location.place
            if post.created_at is None or place is None or not place.country:
                continue
            time = post.created_at.timestamp()
            # Recordings reuse ids, so a redelivery is the same id at the same time.
            if 0 < time < LAST_TIME and self._seen.is_new(
                crc32(post.id.encode()) + (int(time) << 16)
            ):
                self._route(detection, place, time)
        return self._alerts()

    def advance(self, now: datetime) -> list[Alert]:
        """Event time has reached `now`: close the quiet incidents, and let old talk go."""
        time = now.timestamp() - LATENESS
        self._close([s for s in self._desk.open.values() if _deadline(s)[0] <= time])
        if abs(time - self._swept) >= HOUR:
            self._sweep(time)
        return self._alerts()

    def forget(self, post_ids: Sequence[str]) -> list[Alert]:
        """Drop the text of deleted posts, and withdraw those that were ever cited."""
        if deleted := self._quoted.intersection(post_ids):
            self._quoted -= deleted
            for story in self._atlas.stories.values():
                for evidence in _quotes(story):
                    if evidence.id in deleted:
                        evidence.text = None
        return self._desk.ledger.withdraw(post_ids)

    def review(self, alert: Alert, verdict: Verdict) -> list[Alert]:
        """Apply an analyst's verdict to the incident whose latest alert is given."""
        if alert.incident_id is None or alert.place is None:
            return []
        self._desk.review(alert, verdict)
        if verdict == "dismissed" and self._desk.outbox and not alert.merged_into:
            time = alert.time.timestamp()
            story = self._atlas.find(alert.place, time) or self._new_story(alert.place, time)
            if story.incident is None and alert.incident_id not in self._desk.open:
                self._desk.mute(story, alert)
        return self._alerts()

    def snapshot(self) -> bytes:
        stories = self._atlas.stories
        state = snapshot.Snapshot(
            version=snapshot.VERSION,
            exercise=self._desk.exercise,
            next_serial=self._next_serial,
            swept=self._swept,
            seen=self._seen.generations(),
            stories=list(stories.values()),
            leads={key: serial for key, serial in self._atlas.leads.items() if serial in stories},
            ledger=self._desk.ledger.entries,
        )
        return snapshot.encode(state)

    @classmethod
    def restore(cls, data: bytes) -> "Tracker":
        tracker = cls()
        tracker._load(snapshot.decode(data))
        return tracker

    def _load(self, state: "snapshot.Snapshot") -> None:
        self._next_serial = state.next_serial
        self._swept = state.swept
        self._seen = Seen(state.seen)
        self._atlas = Atlas(state.stories, state.leads)
        self._desk = Desk(self._atlas, Ledger(state.ledger), state.exercise)
        self._index_quotes()

    def _index_quotes(self) -> None:
        """Every post whose text is held is in this set, which keeps `forget` cheap."""
        self._quoted = {e.id for story in self._atlas.stories.values() for e in _quotes(story)}

    def _alerts(self) -> list[Alert]:
        alerts, self._desk.outbox = self._desk.outbox, []
        return alerts

    def _route(self, detection: Detection, place: Place, time: float) -> None:
        atlas = self._atlas
        place = scene_of(atlas, detection, place, time)
        story = story_of(atlas, place, time) or self._new_story(place, time)
        atlas.stories.move_to_end(story.serial)
        report = report_of(detection, time, place)
        if len(self._quoted) > 20 * MAX_STORIES:
            self._index_quotes()
        self._quoted.add(report.evidence.id)
        if time - story.talk.time > QUIET and not self._end_silence(story, report):
            return
        if story.talk.time - time > QUIET:
            return
        if story.incident and time >= story.incident.deadline:
            self._desk.close(story)
        several = len(detection.location.mentions) > 1
        self._hear(story, report, bigger_story(atlas, detection, story, time) if several else None)

    def _end_silence(self, story: Story, report: Report) -> bool:
        """Believe a jump in time only from two posts. One could open nothing in any case."""
        stray, story.stray = story.stray, report
        if stray is None or abs(report.time - stray.time) > QUIET:
            return False
        story.stray = None
        if story.incident:
            self._desk.close(story)
        self._hear(story, stray, None)
        return True

    def _new_story(self, place: Place, time: float) -> Story:
        if len(self._atlas.stories) >= MAX_STORIES:
            stories = self._atlas.stories
            while (stalest := next(iter(stories.values()))).incident:
                stories.move_to_end(stalest.serial)
            self._atlas.remove(stalest)
        story = Story(self._next_serial, place, Talk(time, time))
        self._next_serial += 1
        self._atlas.add(story)
        return story

    def _hear(self, story: Story, report: Report, named: Story | None) -> None:
        time, incident = report.time, story.incident
        if not incident and time - story.talk.time > WINDOW:
            story.start_afresh()
        source = story.source_of(report)
        if report.weight and not named:
            story.note_toll(source.origin if source else report.origin, report)
        if source:
            return
        # An incident has more voices than a story keeps, so its exact copies are noted apart.
        if incident and report.wording:
            if not self._seen.is_new(hash(report.wording + int(incident.first_seen)) >> 16):
                return
        story.hear(report, echo=named is not None)
        if report.weight and is_wide(report.place) == is_wide(story.place):
            story.vote(report.place if not is_wide(story.place) else story.place, report.weight)
        if (report.weight and not named) or (incident and report.cues & DENIAL):
            story.quote(report.evidence)
        if incident or story.talk.recent + story.talk.old_news >= LOUD:
            self._atlas.promote(story, time)
        if incident:
            self._follow(story, incident, report, named)
        elif report.weight:
            self._consider(story, named, time)

    def _consider(self, story: Story, named: Story | None, time: float) -> None:
        """A story with no incident has a new witness."""
        if other := misplaced_incident(self._atlas, story, named, time):
            self._desk.relocate(other, story, time)
        elif not named and should_open(self._atlas, story, time):
            self._desk.start(story, backers(self._atlas, story, time), time)

    def _follow(
        self, story: Story, incident: Incident, report: Report, named: Story | None
    ) -> None:
        """A story with an incident has a new voice."""
        time = report.time
        if named and named.is_live(time) and are_one(story, named):
            self._desk.merge(story, named, time)
            return
        if report.cues & DENIAL:
            incident.denials += 1
            incident.denials_in_a_row += 1
        elif report.weight:
            if time - incident.first_seen > YESTERDAY and story.talk.is_surging():
                self._desk.close(story, "A new surge of reports has taken its place.", time)
                story.begin_with_latest(time)
                self._desk.start(story, [], time)
                return
            incident.count_witness(time, report.weight, report.cues & ANY_MEANS)
        self._desk.update(story, incident, time)

    def _close(self, stories: list[Story]) -> None:
        for story in sorted(stories, key=_deadline):
            self._desk.close(story)

    def _sweep(self, time: float) -> None:
        # If the stream has gone back for good, what it left behind would never fall due.
        horizon = max(time, self._swept) + MEMORY if self._swept else LAST_TIME
        self._swept = time
        stories = list(self._atlas.stories.values())
        self._close([s for s in stories if s.incident and s.talk.since > horizon])
        for story in stories:
            if story.talk.since > horizon or story.talk.time + MEMORY < time:
                self._atlas.remove(story)
            elif story.quotes and not story.incident and story.talk.time + WINDOW < time:
                story.quotes = []
        self._desk.ledger.expire(time)


def _deadline(story: Story) -> tuple[float, str]:
    assert story.incident is not None
    return story.incident.deadline, story.incident.id


def _quotes(story: Story) -> list[Evidence]:
    return [*story.quotes, story.stray.evidence] if story.stray else story.quotes
