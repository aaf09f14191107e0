"""Decide which story a post belongs to, from all the places that it names."""

from detectors.incidents.atlas import Atlas
from detectors.incidents.cues import BREAKING, PINNED
from detectors.incidents.geography import encloses, is_wide, region_of
from detectors.incidents.story import WINDOW, Story
from detectors.records import Detection, Place

MENTIONS_READ = 6
NAMESAKES_READ = 6
LOUD = 3.0  # The volume at which a story draws talk from elsewhere, even with no incident.


def scene_of(atlas: Atlas, detection: Detection, place: Place, time: float) -> Place:
    """Of the places that share the scene's name, the one where something is going on."""
    if detection.cues & PINNED:
        return place
    for mention in detection.location.mentions[:MENTIONS_READ]:
        if mention.namesakes and mention.place == place:
            for reading in (place, *mention.namesakes[:NAMESAKES_READ]):
                if _is_expected(atlas, reading, time):
                    return reading
            break
    return place


def _is_expected(atlas: Atlas, place: Place, time: float) -> bool:
    story = atlas.find(place, time)
    if story and (story.is_live(time) or (story.pinned and time - story.talk.time <= WINDOW)):
        return True
    province = atlas.of_region(region_of(place), time) if place.province else None
    return province is not None and province.is_live(time)


def story_of(atlas: Atlas, place: Place, cues: int, time: float) -> Story | None:
    """A report that names only a province or country is about the known attack there, if any."""
    if is_wide(place) and (lead := atlas.lead(region_of(place), time)):
        if lead.is_live(time):
            return lead
        if not cues & BREAKING and lead.talk.looks_back() and lead.talk.volume(time) >= LOUD:
            return lead
    return atlas.find(place, time)


def bigger_story(atlas: Atlas, detection: Detection, story: Story, time: float) -> Story | None:
    """Another story that the post also names, and probably is about."""
    for mention in detection.location.mentions[:MENTIONS_READ]:
        place = mention.place
        if place == detection.location.place or encloses(place, story.place):
            continue
        other = atlas.lead(region_of(place), time) if is_wide(place) else atlas.find(place, time)
        if other and overshadows(other, story, time):
            return other
    return None


def overshadows(other: Story, story: Story, time: float) -> bool:
    if other is story or encloses(other.place, story.place):
        return False
    return other.is_live(time) or other.talk.volume(time) > LOUD + story.talk.volume(time)
