"""When the talk about a place amounts to a new incident."""

from math import sqrt

from detectors.incidents.atlas import Atlas
from detectors.incidents.cues import SOLIDARITY
from detectors.incidents.geography import WORLD, encloses, is_wide, region_of, regions_above
from detectors.incidents.routing import LOUD
from detectors.incidents.story import Story, Voice

# The weight of witnesses needed. One is never enough, since no report weighs more than 1.
NEEDED = {"site": 1.3, "city": 1.3, "district": 1.3, "province": 1.3, "country": 2.2}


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


def should_open(atlas: Atlas, story: Story, time: float) -> bool:
    witnesses = story.witnesses(time)
    weight = sum(voice.weight for voice in witnesses)
    needed = NEEDED[story.place.precision]
    if not weight:
        return False
    for region in backers(atlas, story, time):
        # A country holds many unrelated reports, unless the town's own name it too.
        share = 1.0 if region.place.precision == "province" or story.pinned else 0.5
        weight += share * sum(v.weight for v in region.witnesses(time) if not story.source_of(v))
    if weight < needed or _is_only_sympathy(witnesses):
        return False
    needed *= _afterglow(atlas, story, time)
    needed += _doubt(atlas, story, time) + _shadow(atlas, story, time)
    return max(weight, story.talk.recent) >= needed and not story.talk.looks_back()


def _afterglow(atlas: Atlas, story: Story, time: float) -> int:
    """How many times the usual weight is needed, after a recent incident here or nearby."""
    urgent = story.talk.is_urgent()
    lead = atlas.lead(region_of(story.place), time)
    in_region = lead is not None and lead.is_in_afterglow(time)
    if story.is_in_afterglow(time) or (in_region and is_wide(story.place)):
        return 2 if urgent else 6
    return 2 if in_region and not urgent else 1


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
            shadow = max(shadow, reach * sqrt(max(0, lead.talk.volume(time) - LOUD)))
    return shadow if story.talk.is_urgent() else 2.5 * shadow
