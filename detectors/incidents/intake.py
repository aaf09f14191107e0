"""Take one post into its story, and act on what it changes."""

from zlib import crc32

from detectors.incidents.cues import DENIAL
from detectors.incidents.desk import Desk
from detectors.incidents.geography import is_wide
from detectors.incidents.incident import QUIET, Incident
from detectors.incidents.kinship import are_one, misplaced_incident
from detectors.incidents.opening import (
    backers,
    candidates,
    is_another_attack,
    is_unusual,
    should_open,
)
from detectors.incidents.report import Report, report_of
from detectors.incidents.routing import LOUD, bigger_story, scene_of, story_of, tagged_story
from detectors.incidents.seen import Seen
from detectors.incidents.story import WINDOW, Story
from detectors.incidents.tags import Tags
from detectors.records import Detection

MOST_UNPLACED = 3


class Intake:
    """Routes each post to a story, and tells the desk when an incident must open or change."""

    def __init__(self, desk: Desk, wordings: Seen, tags: Tags) -> None:
        self._desk = desk
        self._atlas = desk.atlas
        self.wordings = wordings
        self.tags = tags

    def take(self, detection: Detection, time: float) -> None:
        atlas, place = self._atlas, detection.location.place
        if not place or not place.country:
            self._take_unplaced(detection, report_of(detection, time, None))
            return
        place = scene_of(atlas, detection, place, time)
        story = story_of(atlas, place, detection.cues, time) or atlas.new_story(place, time)
        if story.joined and (heir := self._desk.open.get(story.joined)) and heir.is_live(time):
            story = heir
        report = report_of(detection, time, place)
        if self._keep_time(story, report):
            named = bigger_story(atlas, self.tags, detection, story, time)
            if self._hear(story, report, named) and report.weight:
                self._spread_tags(detection, story, time)

    def _take_unplaced(self, detection: Detection, report: Report) -> None:
        story = tagged_story(self._atlas, self.tags.holder(detection.hashtags, 1), report.time)
        if story is None:
            story = tagged_story(self._atlas, self.tags.holder(detection.names, 1), report.time)
            # A name, perhaps a group's, can bear out a report, but is too loose to bring a toll.
            report.killed = report.wounded = None
        if story is None:
            if report.weight and (tags := detection.hashtags + detection.names):
                self.tags.wait(tags, report)
        elif self._keep_time(story, report):
            self._hear_unplaced(story, report)

    def _hear_unplaced(self, story: Story, report: Report) -> None:
        """A few can help to open an incident. Many must not, since the place may be misread."""
        if story.incident:
            self._hear(story, report, None)
        elif story.unplaced < MOST_UNPLACED:
            story.unplaced += self._hear(story, report, None)

    def _spread_tags(self, detection: Detection, story: Story, time: float) -> None:
        """Let a witness's tags draw in the reports that name no place."""
        if tags := detection.hashtags + detection.names:
            self.tags.count(tags, story.serial)
            if not story.incident and self.tags.waiting:
                for report in self.tags.collect(tags, time):
                    self._hear_unplaced(story, report)

    def _keep_time(self, story: Story, report: Report) -> bool:
        """Bring a story up to a report's time, if that can be believed.

        A jump is believed only from two posts. No alert is delayed: one could open nothing.
        """
        self._atlas.stories.move_to_end(story.serial)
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
            if story.incident:
                self._hear(story, stray, None)
            else:  # It may be hours old by now, so only the later post can open an incident.
                self._note(story, stray, None)
        return True

    def _hear(self, story: Story, report: Report, named: Story | None) -> bool:
        """Note a post and, if it is a new voice, act on it and say so."""
        if not self._note(story, report, named):
            return False
        if story.incident:
            self._follow(story, story.incident, report, named)
        else:
            self._consider(story, report, named)
        return True

    def _note(self, story: Story, report: Report, named: Story | None) -> bool:
        """Say whether the post was a new voice. Given a bigger story, it is a mere echo here."""
        incident = story.incident
        if not incident and report.time - story.talk.time > WINDOW:
            story.start_afresh()
        if incident and self._is_old_wording(incident, report):
            return False
        source = story.source_of(report)
        has_toll = report.killed is not None or report.wounded is not None
        if has_toll and report.weight and not named:
            story.note_toll(source.origin if source else report.origin, report)
        if source:
            return False
        story.hear(report, echo=named is not None)
        return True

    def _is_old_wording(self, incident: Incident, report: Report) -> bool:
        """An incident has more voices than its story keeps, so exact copies are noted apart."""
        key = crc32(report.wording.to_bytes(32), int(incident.first_seen) & 0xFFFFFFFF)
        return not self.wordings.is_new(key)

    def _consider(self, story: Story, report: Report, named: Story | None) -> None:
        """A story with no incident has a new voice."""
        time = report.time
        if story.talk.recent + story.talk.old_news >= LOUD:
            self._atlas.promote(story, time)
        elif report.weight and not is_wide(story.place):
            self._atlas.promote(story, time, levels=1)
        if report.weight and self._desk.has_room_for(story, time) and is_unusual(story, time):
            self._open_or_claim(story, named, time)

    def _open_or_claim(self, story: Story, named: Story | None, time: float) -> None:
        if other := misplaced_incident(self._atlas, story, named, time):
            self._desk.relocate(other, story, time)
        elif not named:
            for candidate in candidates(self._atlas, story, time):
                if should_open(self._atlas, candidate, time):
                    self._desk.start(candidate, backers(self._atlas, candidate, time), time)
                    break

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
            if is_another_attack(story, incident, time):
                self._desk.close(story, "A new surge of reports has taken its place.", time)
                self._desk.start(story, [], time)
                return
            incident.count_witness(time, report.weight, report.cues)
            if incident.witnesses % 4 == 0:  # The order of the stories changes slowly.
                self._atlas.promote(story, time)
        place = report.place
        may_move = place is not None and place != story.place and not is_wide(place)
        self._desk.update(story, incident, time, may_move)
