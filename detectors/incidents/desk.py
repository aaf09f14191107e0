"""The life of an incident: open it, update it, move it, merge it and close it."""

from collections import OrderedDict
from collections.abc import Callable

from detectors.alerts import Alert, Status, Verdict
from detectors.incidents import notices
from detectors.incidents.atlas import Atlas
from detectors.incidents.changes import WELL_ATTESTED, changes_in, is_material, standing_of
from detectors.incidents.geography import NEARBY_KM, is_wide, km_apart, region_of
from detectors.incidents.incident import QUIET, Incident, Told
from detectors.incidents.ledger import Ledger
from detectors.incidents.story import Story
from detectors.incidents.talk import HOUR
from detectors.records import Place, derive_id

MAX_OPEN = 250


class Desk:
    """Holds the open incidents, and collects the alerts about them."""

    def __init__(self, atlas: Atlas, ledger: Ledger, open_ids: list[str], exercise: bool) -> None:
        self.atlas = atlas
        self.ledger = ledger
        self.exercise = exercise
        self._outbox: list[Alert] = []
        stories = {story.incident.id: story for story in atlas.stories.values() if story.incident}
        self.open = OrderedDict((incident_id, stories[incident_id]) for incident_id in open_ids)

    def take_alerts(self) -> list[Alert]:
        alerts, self._outbox = self._outbox, []
        return alerts

    def has_room_for(self, story: Story, time: float) -> bool:
        """When the desk is full, a story must be far louder than the next incident in turn."""
        if len(self.open) < MAX_OPEN:
            return True
        self.open.move_to_end(next(iter(self.open)))
        rival = next(iter(self.open.values()))
        return not rival.is_live(time) or story.talk.recent > 2 + 4 * rival.talk.volume(time)

    def start(self, story: Story, backers: list[Story], time: float) -> None:
        """Open an incident, on a story's own witnesses and those of the regions around it."""
        for overdue in (story, *backers):
            if overdue.incident:
                self.close(overdue)
        if len(self.open) >= MAX_OPEN:
            weakest = next(iter(self.open.values()))
            self.close(weakest, "Too many incidents are open, and a bigger one needs room.", time)
        story.routine = story.talk.norm() > 0
        story.keep_only_news(time)
        alone = len(story.witnesses(time)) < 2
        backers = [region for region in backers if region.witnesses(time)]
        for region in backers:
            region.keep_only_news(time)
            story.absorb(region, time)
        self._settle_place(story)
        witnesses = story.witnesses(time)
        first_seen = min(voice.time for voice in witnesses)
        time = max(voice.time for voice in witnesses)
        incident_id = self._new_id(story.place, first_seen)
        incident = Incident(incident_id, first_seen, time + QUIET, Told(time, story.place))
        for voice in witnesses:
            incident.count_witness(voice.time, voice.weight, voice.cues)
        if is_wide(story.place) or (alone and backers):
            incident.region = region_of(backers[0].place if alone and backers else story.place)
        self._attach(story, incident)
        self._publish(story, "opened", time, notices.why_opened(story, incident, time), [])

    def _new_id(self, place: Place, first_seen: float) -> str:
        """The same for the same attack, whatever the posts' ids and exact order."""
        hour = int(first_seen // HOUR)
        incident_id = derive_id("incident", place.name, place.lat, place.lon, hour)
        while incident_id in self.ledger.entries or incident_id in self.open:
            incident_id = derive_id(incident_id)
        return incident_id

    def _attach(self, story: Story, incident: Incident) -> None:
        story.incident = incident
        self.open[incident.id] = story
        self.atlas.promote(story, story.talk.time)

    def _settle_place(self, story: Story) -> bool:
        place = story.best_place()
        if place == story.place:
            return False
        self.atlas.move(story, place)
        return True

    def update(self, story: Story, incident: Incident, time: float, may_move: bool = True) -> None:
        """Tell subscribers if the latest post has changed anything that matters."""
        if incident.verification == "dismissed":
            return
        if may_move and self._settle_place(story):
            neighbour = self.atlas.find(story.place, time, besides=story)
            if neighbour and neighbour.is_live(time):
                self.merge(story, neighbour, time)
                return
        standing = standing_of(story, incident)
        if standing != incident.standing:
            incident.standing = standing
            changes = list(dict.fromkeys([*changes_in(story, incident), "confidence"]))
            self._publish(story, _status(incident), time, notices.why_standing(incident), changes)
        elif standing != "retracted" and is_material(story, incident, time):
            changes = changes_in(story, incident)
            reason = notices.why_updated(story, incident, changes)
            self._publish(story, _status(incident), time, reason, changes)

    def relocate(self, old: Story, new: Story, time: float) -> None:
        """An incident turns out to be at another story's place."""
        incident = old.incident
        assert incident is not None
        new.keep_only_news(time)
        for voice in new.witnesses(time):
            if not old.source_of(voice):
                incident.count_witness(voice.time, voice.weight, voice.cues)
        self._transfer(incident, old, new, time)

    def merge(self, one: Story, other: Story, time: float) -> None:
        """Two incidents are one. The elder's id goes on, at the better supported place."""
        assert one.incident is not None and other.incident is not None
        if one.incident.is_silenced() or other.incident.is_silenced():
            return
        elder, younger = sorted((one, other), key=_seniority)
        kept, ended = elder.incident, younger.incident
        assert kept is not None and ended is not None
        reason = f"It is the same attack as incident {kept.id}."
        self._publish(younger, "merged", time, reason, [], merged_into=kept.id)
        self.ledger.drop_text(ended.id)
        del self.open[ended.id]
        kept.witnesses += ended.witnesses
        kept.weight += ended.weight
        kept.extend(time)
        weaker, stronger = sorted((younger, elder), key=Story.support)
        self._transfer(kept, weaker, stronger, time)

    def _transfer(self, incident: Incident, old: Story, new: Story, time: float) -> None:
        new.absorb(old, time)
        old.incident, old.last_incident = None, time
        if not is_wide(old.place) and km_apart(old.place, new.place) <= NEARBY_KM:
            old.joined = incident.id
        old.talk.hand_over(new.talk)
        self._attach(new, incident)
        self.update(new, incident, time)

    def close(self, story: Story, reason: str | None = None, time: float | None = None) -> None:
        """End a story's incident: by default at its deadline, whenever that is noticed."""
        incident = story.incident
        assert incident is not None
        time = incident.deadline if time is None else min(time, incident.deadline)
        if not incident.is_silenced():
            reason = reason or "The reports have died down, or it is no longer news."
            self._publish(story, "closed", time, reason, changes_in(story, incident))
        self.ledger.drop_text(incident.id)
        del self.open[incident.id]
        story.incident, story.last_incident = None, time

    def close_all(self, is_due: Callable[[Incident], bool]) -> None:
        incidents = (story.incident for story in self.open.values())
        for _, incident_id in sorted((i.deadline, i.id) for i in incidents if i and is_due(i)):
            self.close(self.open[incident_id])

    def _publish(
        self,
        story: Story,
        status: Status,
        time: float,
        reason: str,
        changes: list[str],
        merged_into: str | None = None,
    ) -> None:
        incident = story.incident
        assert incident is not None
        time = max(time, incident.told.time)  # A late post must not turn the timeline back.
        alert = notices.alert_for(story, incident, status, time, reason)
        alert.exercise, alert.changes, alert.merged_into = self.exercise, changes, merged_into
        incident.alerts += 1
        incident.most_dead = max(incident.most_dead, alert.killed or 0)
        incident.gravest = min(incident.gravest, alert.grade or 5)
        attested = incident.witnesses >= WELL_ATTESTED
        incident.told = Told(time, story.place, alert.killed, alert.wounded, attested)
        self.ledger.record(alert)
        self._outbox.append(alert)

    def review(self, alert: Alert, verdict: Verdict) -> None:
        incident_id, place = alert.incident_id, alert.place
        if incident_id is None or place is None:
            return
        story = self.open.get(incident_id)
        ended = story is None and incident_id in self.ledger.entries
        alert = self.ledger.up_to_date(alert)
        if alert.verification == verdict:
            return
        alert = notices.reviewed(alert, verdict, ended)
        self.ledger.record(alert)
        self._outbox.append(alert)
        if story and story.incident:
            story.incident.verification, story.incident.standing = verdict, "reported"
            return
        self.ledger.drop_text(incident_id)
        if alert.status == "retracted":
            self._mute(incident_id, place, alert)

    def _mute(self, incident_id: str, place: Place, alert: Alert) -> None:
        """Let a dismissed incident that is no longer held soak up more of the same talk."""
        time = alert.time.timestamp()
        story = self.atlas.find(place, time) or self.atlas.new_story(place, time)
        if story.incident is None and len(self.open) < MAX_OPEN:
            first_seen = (alert.first_seen or alert.time).timestamp()
            incident = Incident(incident_id, first_seen, time + QUIET, Told(time, story.place))
            incident.verification, incident.witnesses = "dismissed", alert.witnesses or 0
            self._attach(story, incident)


def _status(incident: Incident) -> Status:
    return "updated" if incident.standing == "reported" else incident.standing


def _seniority(story: Story) -> tuple[float, int]:
    return (story.incident.first_seen if story.incident else 0, story.serial)
