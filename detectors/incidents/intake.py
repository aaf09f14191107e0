"""Take one post into its story, and act on what it changes."""

from zlib import crc32

from detectors.incidents.cues import DENIAL
from detectors.incidents.desk import Desk
from detectors.incidents.incident import QUIET, Incident
from detectors.incidents.kinship import are_one, misplaced_incident
from detectors.incidents.opening import backers, should_open
from detectors.incidents.report import Report, report_of
from detectors.incidents.routing import LOUD, bigger_story, scene_of, story_of
from detectors.incidents.seen import Seen
from detectors.incidents.story import WINDOW, Story
from detectors.incidents.talk import HOUR
from detectors.records import Detection, Place

YESTERDAY = 18 * HOUR  # A new surge this long after an incident began is another attack.


class Intake:
    def __init__(self, desk: Desk, wordings: Seen) -> None:
        self._desk = desk
        self._atlas = desk.atlas
        self.wordings = wordings

    def take(self, detection: Detection, place: Place, time: float) -> None:
        atlas = self._atlas
        place = scene_of(atlas, detection, place, time)
        story = story_of(atlas, place, time) or atlas.new_story(place, time)
        atlas.stories.move_to_end(story.serial)
        report = report_of(detection, time, place)
        if self._keep_time(story, report):
            several = len(detection.location.mentions) > 1
            named = bigger_story(atlas, detection, story, time) if several else None
            self._hear(story, report, named)

    def _keep_time(self, story: Story, report: Report) -> bool:
        """Bring a story up to a report's time, if that can be believed.

        A jump is believed only from two posts. No alert is delayed: one could open nothing.
        """
        gap = report.time - story.talk.time
        if gap < -QUIET:
            return False
        stray, story.stray = story.stray, None
        if gap > WINDOW and (stray is None or abs(report.time - stray.time) > QUIET):
            story.stray = report
            if story.incident and report.weight and story.is_live(report.time):
                story.incident.extend(report.time)
            return False
        if story.incident and report.time >= story.incident.deadline:
            self._desk.close(story)
        if stray and gap > WINDOW:
            self._hear(story, stray, None)
        return True

    def _hear(self, story: Story, report: Report, named: Story | None) -> None:
        """`named` is a bigger story that the post also names, which makes it a mere echo here."""
        incident = story.incident
        if not incident and report.time - story.talk.time > WINDOW:
            story.start_afresh()
        source = story.source_of(report)
        if report.weight and not named:
            story.note_toll(source.origin if source else report.origin, report)
        if source or (incident and self._is_old_wording(incident, report)):
            return
        story.hear(report, echo=named is not None)
        if incident or story.talk.recent + story.talk.old_news >= LOUD:
            self._atlas.promote(story, report.time)
        if incident:
            self._follow(story, incident, report, named)
        elif report.weight:
            self._consider(story, named, report.time)

    def _is_old_wording(self, incident: Incident, report: Report) -> bool:
        """An incident has more voices than its story keeps, so exact copies are noted apart."""
        key = crc32(report.wording.to_bytes(32), int(incident.first_seen) & 0xFFFFFFFF)
        return not self.wordings.is_new(key)

    def _consider(self, story: Story, named: Story | None, time: float) -> None:
        """A story with no incident has a new witness."""
        if not story.talk.is_above_norm():
            return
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
            incident.count_denial()
        elif report.weight and not named:
            if time - incident.first_seen > YESTERDAY and story.talk.is_surging():
                self._desk.close(story, "A new surge of reports has taken its place.", time)
                self._desk.start(story, [], time)
                return
            incident.count_witness(time, report.weight, report.cues)
        self._desk.update(story, incident, time)
