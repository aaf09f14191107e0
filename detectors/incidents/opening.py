"""When the talk about a place amounts to a new incident."""

from math import log1p

from detectors.incidents.atlas import Atlas
from detectors.incidents.cues import SOLIDARITY
from detectors.incidents.geography import WORLD, regions_above
from detectors.incidents.story import Story, Voice
from detectors.incidents.talk import DAY

# The weight of witnesses needed. One is never enough, since no report weighs more than 1.
NEEDED = {"site": 1.3, "city": 1.3, "district": 1.3, "province": 1.4, "country": 2.2}
AFTERGLOW = 3 * DAY  # For this long after an incident, its place needs twice the weight.


def regions_around(atlas: Atlas, story: Story, time: float) -> list[Story]:
    """The stories of its province and country, whose reports may be of the same attack."""
    found = (atlas.of_region(region, time) for region in regions_above(story.place))
    return [region for region in found if region]


def backers(atlas: Atlas, story: Story, time: float) -> list[Story]:
    """Those of them that can corroborate it, as their talk is not routine."""
    return [
        region
        for region in regions_around(atlas, story, time)
        if not region.is_live(time)
        and region.talk.is_above_norm()
        and (region.place.precision == "province" or story.pinned)
    ]


def should_open(atlas: Atlas, story: Story, time: float) -> bool:
    witnesses = story.witnesses(time)
    weight = sum(voice.weight for voice in witnesses)
    needed = NEEDED[story.place.precision]
    if not weight:
        return False
    for region in backers(atlas, story, time):
        weight += sum(v.weight for v in region.witnesses(time) if not story.source_of(v))
    if weight < needed or _is_only_sympathy(witnesses):
        return False
    if story.last_incident is not None and time - story.last_incident < AFTERGLOW:
        needed *= 2
    needed += _doubt(atlas, story, time) + _shadow(atlas, story, time)
    return max(weight, story.talk.recent) >= needed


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
    return 3 * old_news + accidents + 2 * talk.denials + talk.echoes


def _shadow(atlas: Atlas, story: Story, time: float) -> float:
    """A big story sheds misplaced reports, the more so nearby."""
    shadow = 0.0
    for region in (*regions_above(story.place), WORLD):
        lead = atlas.lead(region, time)
        if lead and lead is not story:
            volume = lead.talk.volume(time)
            share = 0.01 if region == WORLD else 0.03
            shadow = max(shadow, share * volume + 0.5 * log1p(max(0, volume - 5)))
    return shadow
