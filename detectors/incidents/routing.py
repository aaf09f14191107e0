"""Decide which story a post belongs to, from all the places that it names."""

from detectors.incidents.atlas import Atlas
from detectors.incidents.cues import BREAKING, PINNED
from detectors.incidents.geography import WORLD, encloses, is_wide, region_of, spills_into
from detectors.incidents.story import WINDOW, Story
from detectors.incidents.tags import OWNED, Tags
from detectors.records import Detection, Location, Place

MENTIONS_READ = 6
NAMESAKES_READ = 6
LOUD = 3.0  # The volume at which a story draws talk from elsewhere, even with no incident.


def scene_of(atlas: Atlas, detection: Detection, place: Place, time: float) -> Place:
    """Of the places that share the scene's name, the one where something is going on."""
    if detection.namesakes and not detection.cues & PINNED:
        for reading in (place, *detection.namesakes[:NAMESAKES_READ]):
            if _is_expected(atlas, reading, time):
                return reading
    return place


def _is_expected(atlas: Atlas, place: Place, time: float) -> bool:
    story = atlas.find(place, time)
    if story and (story.is_live(time) or (story.pinned and time - story.talk.time <= WINDOW)):
        return True
    province = atlas.of_region(region_of(place), time) if place.province else None
    return province is not None and province.is_live(time)


def story_of(atlas: Atlas, place: Place, cues: int, time: float) -> Story | None:
    """A report that names only a province or country is about the known attack there, if any."""
    if not is_wide(place):
        return atlas.find(place, time)
    lead = atlas.lead(region_of(place), time)
    if lead and (lead.is_live(time) or lead.was_live(time)):
        return lead
    if lead and not cues & BREAKING and _is_still_talked_of(lead, place, time):
        return lead
    lead = atlas.lead(place.country, time)
    if lead and lead.is_live(time) and spills_into(lead.place, place):
        return lead
    return atlas.find(place, time)


def _is_still_talked_of(lead: Story, region: Place, time: float) -> bool:
    if region.precision == "province" and lead.is_in_afterglow(time):
        return True
    return lead.talk.looks_back() and lead.talk.volume(time) >= LOUD


def tagged_story(atlas: Atlas, serial: int | None, time: float) -> Story | None:
    story = None if serial is None else atlas.stories.get(serial)
    return story if story and abs(time - story.talk.time) <= WINDOW else None


def bigger_story(
    atlas: Atlas, tags: Tags, detection: Detection, story: Story, time: float
) -> Story | None:
    """Another story that the post also names, and probably is about."""
    if detection.location.mentions and (other := _mentioned(atlas, detection, story, time)):
        return other
    if detection.hashtags and not detection.cues & PINNED:
        other = tagged_story(atlas, tags.holder(detection.hashtags, OWNED), time)
        if other and _overshadows(other, story, time):
            return other
    # A name that could be a person's may pass the locator by, but not once it is world news.
    other = atlas.stories.get(atlas.leads.get(WORLD, -1))
    if other is None or other is story or other.place.name not in detection.post.text:
        return None
    missed = not is_wide(other.place) and not _is_located(other.place.name, detection.location)
    return other if missed and _overshadows(other, story, time) else None


def _is_located(name: str, location: Location) -> bool:
    if location.place and name in f"{location.place.name}, {location.place.province}":
        return True
    return any(name in mention.place.name for mention in location.mentions)


def _mentioned(atlas: Atlas, detection: Detection, story: Story, time: float) -> Story | None:
    for mention in detection.location.mentions[:MENTIONS_READ]:
        place = mention.place
        if encloses(place, story.place):
            continue
        for reading in (place, *mention.namesakes[:NAMESAKES_READ]):
            wide = is_wide(reading)
            other = atlas.lead(region_of(reading), time) if wide else atlas.find(reading, time)
            if other and _overshadows(other, story, time):
                return other
    return None


def _overshadows(other: Story, story: Story, time: float) -> bool:
    if other is story or encloses(other.place, story.place):
        return False
    if other.is_live(time) or other.was_live(time):
        return True
    return other.talk.volume(time) > LOUD + story.talk.volume(time)
