"""Tell when the reports from two places are of one attack."""

from detectors.incidents.atlas import Atlas
from detectors.incidents.geography import (
    NEARBY_KM,
    WORLD,
    is_wide,
    km_apart,
    regions_above,
    spills_into,
)
from detectors.incidents.story import Story

SETTLED = 4.0  # With this much support, a scene is no longer in doubt.


def misplaced_incident(
    atlas: Atlas, story: Story, named: Story | None, time: float
) -> Story | None:
    """The story whose incident belongs at this story's place instead, if there is one.

    `named` is another story that the latest post also names.
    """
    for region in (*regions_above(story.place), WORLD):
        other = atlas.lead(region, time)
        if other and other is not story and other.is_live(time) and _refines(story, other):
            return other
    if named and named.is_live(time) and are_one(story, named):
        return named if story.support() > 2 * named.support() else None
    return None


def _refines(story: Story, other: Story) -> bool:
    assert other.incident is not None
    if story.place.name == other.place.name and story.pinned > max(1, 2 * other.pinned):
        return True  # The incident was put at a namesake.
    region = other.incident.region
    if region not in regions_above(story.place) and not spills_into(story.place, other.place):
        return False
    if other.place.precision == "country" and other.incident.is_silenced():
        return False  # It must not swallow the next attack anywhere in the country.
    support, weight = story.support(), other.incident.weight
    if is_wide(other.place):
        if other.place.precision == "province" and is_wide(story.place):
            return False
        # A country holds many unrelated reports, so one is not enough there.
        least = 0.5 if other.place.precision == "province" or story.pinned else 1.2
        return support >= max(least, min(weight / 20, SETTLED))
    in_doubt = other.support() < max(SETTLED, weight / 10)
    return in_doubt and not is_wide(story.place) and support > 1.5 * other.support()


def are_one(story: Story, other: Story) -> bool:
    """Whether a story is near another, and its reports mostly name the two together."""
    return (
        story.talk.echoes >= max(1.5, story.talk.recent / 2)
        and not is_wide(story.place)
        and km_apart(story.place, other.place) <= NEARBY_KM
    )
