"""When the talk about a place amounts to a new incident."""

from math import inf, sqrt

from detectors.incidents.atlas import Atlas
from detectors.incidents.cues import SOLIDARITY
from detectors.incidents.geography import WORLD, encloses, is_wide, region_of, regions_above
from detectors.incidents.incident import ANY_MEANS, Incident
from detectors.incidents.routing import LOUD
from detectors.incidents.story import Story, Voice
from detectors.incidents.talk import HOUR

# The weight of witnesses needed. One is never enough, since no report weighs more than 1.
NEEDED = {"site": 1.3, "city": 1.3, "district": 1.3, "province": 1.3, "country": 2.2}
YESTERDAY = 18 * HOUR  # A new surge this long after an incident began is another attack.
SUDDEN = 8.0  # A burst that marks a second attack, even if no report says that it is breaking.


def regions_around(atlas: Atlas, story: Story, time: float) -> list[Story]:
    """The stories of its province and country, whose reports may be of the same attack."""
    found = (atlas.of_region(region, time) for region in regions_above(story.place))
    return [region for region in found if region]


def backers(atlas: Atlas, story: Story, time: float) -> list[Story]:
    """Those of them that can corroborate it, as their talk is not routine."""
    regions = regions_around(atlas, story, time)
    return [r for r in regions if not r.is_live(time) and r.talk.is_above_norm()]


def candidates(atlas: Atlas, story: Story, time: float) -> list[Story]:
    """Where a new witness might open an incident: a province's report may bear out a town's."""
    if story.place.precision == "province":
        town = atlas.lead(region_of(story.place), time)
        if town and town is not story and not town.is_live(time) and not town.talk.norm():
            return [town, story]
    return [story]


def is_unusual(story: Story, time: float) -> bool:
    return story.talk.is_above_norm() or (story.is_in_afterglow(time) and story.has_flared_up())


def is_another_attack(story: Story, incident: Incident, time: float) -> bool:
    """Whether a new attack has come while talk of the last one keeps its incident open."""
    if time - incident.first_seen <= YESTERDAY:
        return False
    return story.has_flared_up() or (story.talk.is_surging() and not story.talk.follows_up())


def should_open(atlas: Atlas, story: Story, time: float) -> bool:
    witnesses = story.witnesses(time)
    weight = sum(voice.weight for voice in witnesses)
    needed = NEEDED[story.place.precision]
    if not weight or story.talk.looks_back():
        return False
    for region in backers(atlas, story, time):
        # A country holds many unrelated reports, unless the town's own name it too.
        share = 1.0 if region.place.precision == "province" or story.pinned else 0.5
        weight += share * sum(v.weight for v in region.witnesses(time) if not story.source_of(v))
    if weight < needed or _is_only_sympathy(witnesses):
        return False
    needed = needed * _afterglow(atlas, story, time) + _doubt(atlas, story, time)
    weight = max(weight, story.talk.recent)
    return weight >= needed and weight >= needed + _shadow(atlas, story, time)


def _afterglow(atlas: Atlas, story: Story, time: float) -> float:
    """How many times the usual weight is needed, after a recent incident here or nearby."""
    talk = story.talk
    lead = atlas.lead(region_of(story.place), time)
    in_region = lead is not None and lead.is_in_afterglow(time)
    if not story.is_in_afterglow(time) and not (in_region and is_wide(story.place)):
        return 2 if in_region and not talk.is_urgent() else 1
    if story.was_live(time) or talk.follows_up():
        return inf
    return 2 if talk.is_urgent() or talk.burst >= SUDDEN else inf


def _is_only_sympathy(witnesses: list[Voice]) -> bool:
    return all(voice.cues & SOLIDARITY for voice in witnesses)


def _doubt(atlas: Atlas, story: Story, time: float) -> float:
    """The weight of the talk that says it is old, false, an accident or somewhere else."""
    talk = story.talk
    accidents, old_news = talk.accidents, talk.old_news
    for region in regions_around(atlas, story, time):
        if region.place.precision == "province":
            accidents += region.talk.accidents * region.talk.faded(time)
            old_news += region.talk.old_news * region.talk.faded(time)
    # A disaster explains reports of blasts and deaths, but not of gunmen.
    if talk.deliberate >= 0.6 * talk.recent:
        accidents = min(accidents, 1.0)
    return 2 * old_news + accidents + 2 * talk.denials + talk.echoes


def _shadow(atlas: Atlas, story: Story, time: float) -> float:
    """A big story sheds misplaced reports, the more so nearby."""
    shadow = 0.0
    for region in (*regions_above(story.place), WORLD):
        lead = atlas.lead(region, time)
        # A province's or country's own talk is no rival to a town in it.
        if lead and lead is not story and not encloses(lead.place, story.place):
            reach = 0.07 if region == WORLD else 0.15 if region == story.place.country else 0.3
            if _is_another_kind(story, lead, time):
                reach /= 4
            shadow = max(shadow, reach * sqrt(max(0, lead.talk.volume(time) - LOUD)))
    return shadow if story.talk.is_urgent() else 2.5 * shadow


def _is_another_kind(story: Story, lead: Story, time: float) -> bool:
    """Reports of a blast have hardly strayed from the story of a shooting."""
    known = lead.incident.usual_means() if lead.incident else 0
    means = [voice.cues & ANY_MEANS for voice in story.witnesses(time)]
    return known > 0 and sum(cues > 0 and not cues & known for cues in means) > len(means) / 2
