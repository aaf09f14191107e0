"""What has changed about an incident, and whether it is worth an alert."""

from detectors.hazard import grade_toll
from detectors.incidents.incident import Incident, Standing
from detectors.incidents.story import Story
from detectors.incidents.talk import HOUR, MINUTE

WELL_ATTESTED = 10  # Witnesses.
SHORT_PAUSE = 15 * MINUTE
LONG_PAUSE = 2 * HOUR


def standing_of(story: Story, incident: Incident) -> Standing:
    """Weigh the denials against the reports. It takes more to change a standing than to keep it."""
    talk, standing = story.talk, incident.standing
    if standing == "reported" and talk.denials < 1 and talk.accidents < 3:
        return standing
    if incident.verification == "confirmed":
        return "reported"
    if standing == "retracted":
        return "reported" if talk.burst >= 8 + 4 * talk.denials else standing
    # Every big attack has its deniers, so it takes more of them to shake one.
    enough = min(incident.weight / 8, 8)
    contested = incident.denials >= 2 and talk.denials >= max(1, talk.burst / 4, enough)
    if contested and incident.denials >= 3:
        unanswered = incident.denials_in_a_row >= max(3, min(incident.weight / 3, 10))
        if unanswered or (talk.denials >= talk.burst and incident.denials >= incident.weight / 2):
            return "retracted"
    if contested or talk.accidents >= 3 + 2 * talk.recent + enough:
        return "disputed"
    answered = talk.burst >= 2 + 8 * talk.denials and talk.recent >= talk.accidents
    return "reported" if answered else standing


def changes_in(story: Story, incident: Incident) -> list[str]:
    """Every difference from the last alert."""
    told, killed, wounded = incident.told, story.killed.figure, story.wounded.figure
    changes = []
    if story.place != told.place:
        changes.append("place")
    if killed != told.killed or wounded != told.wounded:
        changes.append("toll")
        if grade_toll(killed, wounded) != grade_toll(told.killed, told.wounded):
            changes.append("severity")
    if incident.witnesses >= WELL_ATTESTED and not told.well_attested:
        changes.append("confidence")
    return changes


def is_material(story: Story, incident: Incident, time: float) -> bool:
    """Big changes go out at once. Small ones wait, and so are gathered into few alerts."""
    told, killed, wounded = incident.told, story.killed.figure, story.wounded.figure
    pause = time - told.time
    if story.place is not told.place and story.place != told.place:
        return True
    newly_attested = incident.witnesses >= WELL_ATTESTED and not told.well_attested
    if newly_attested and (incident.alerts == 1 or pause >= SHORT_PAUSE):
        return True
    if killed == told.killed and wounded == told.wounded:
        return False
    dead, dead_before = killed or 0, told.killed or 0
    if grade_toll(killed, wounded) < incident.gravest or dead >= max(1, 2 * incident.most_dead):
        return True
    if _differ(dead, dead_before, 0.2, 1):
        return pause >= SHORT_PAUSE
    if _differ(wounded or 0, told.wounded or 0, 1, 5 if told.wounded else 2):
        return pause >= SHORT_PAUSE * incident.alerts
    return dead != dead_before and pause >= LONG_PAUSE


def _differ(now: int, before: int, share: float, least: int) -> bool:
    return abs(now - before) >= max(least, share * min(now, before))
