"""Count what went in against what is accounted for, and compare incidents with a calm run's."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from benchmarks.faults.rig import Rig
from benchmarks.topics import Topics
from detectors.alerts import Alert
from stream.topics import ALERTS, DETECTIONS, EVENTS, POSTS


@dataclass
class Outcome:
    records_in: int
    unscreened_posts: int
    events: int
    dead_letters: int
    alerts: list[Alert]  # Of incidents, with any repeats that a subscriber would see.

    def incidents(self) -> Counter[tuple[str | None, str]]:
        """How often each incident was opened under a different alert id."""
        opened = {a.id: a for a in self.alerts if a.status == "opened"}
        return Counter((a.incident_id, a.place.name) for a in opened.values() if a.place)

    def reports(self) -> int:
        """The witnesses counted by the time that the incidents closed."""
        return sum({a.id: a.witnesses or 0 for a in self.alerts if a.status == "closed"}.values())


async def outcome_of(rig: Rig) -> Outcome:
    await rig.drained()
    with rig.store() as store:
        alerts = [alert for _, alert in store.alerts_after(0, limit=-1)]
        events, dead_letters = store.count_events(), store.count_dead_letters()
    unscreened = 0
    if rig.topics:
        stored = {alert.id for alert in alerts}
        alerts = [alert for alert in await rig.topics.read(ALERTS) if alert.id in stored]
        unscreened = await _unscreened_posts(rig.topics)
    of_incidents = [alert for alert in alerts if alert.kind == "incident"]
    records_in = rig.sent[POSTS] + rig.sent[EVENTS]
    return Outcome(records_in, unscreened, events, dead_letters, of_incidents)


async def _unscreened_posts(topics: Topics) -> int:
    """Every offset of the posts topic must lie in the span of some findings."""
    screened: dict[int, set[int]] = defaultdict(set)
    for findings in await topics.read(DETECTIONS):
        if span := findings.span:
            screened[span.partition].update(range(span.start, span.end))
    ends = await topics.transport.partition_ends(POSTS)
    return sum(end - len(screened[partition]) for partition, end in ends.items())


def faults_in(found: Outcome, calm: Outcome, poison: int, *, in_order: bool) -> dict[str, int]:
    """Each should be zero."""
    lost = (
        found.unscreened_posts
        + abs(calm.events - found.events)
        + abs(poison - found.dead_letters)
        + abs(calm.reports() - found.reports())
    )
    faults = {
        "records lost or counted twice": lost,
        "incidents missed": (calm.incidents() - found.incidents()).total(),
        "incidents extra or opened twice": (found.incidents() - calm.incidents()).total(),
    }
    if in_order:  # Then every alert, repeated or not, is the calm run's to the letter.
        differing = sum(alert not in calm.alerts for alert in found.alerts)
        faults["alerts that differ"] = differing + sum(a not in found.alerts for a in calm.alerts)
    return faults
