"""Find the story that a place and time belong to."""

from collections import OrderedDict
from collections.abc import Iterable
from math import cos, floor, radians

from detectors.incidents.geography import (
    SAME_SCENE_KM,
    WORLD,
    is_wide,
    region_of,
)
from detectors.incidents.story import Story
from detectors.incidents.talk import Talk
from detectors.records import Place

MAX_BYTES = 1_000_000  # For all the stories, as saved.
KM_A_DEGREE = 111.2
REACH = SAME_SCENE_KM / KM_A_DEGREE

Key = str | int  # A province or country, or a cell of one degree by one.


def _keys_reached_from(place: Place) -> list[Key]:
    if is_wide(place):
        return [region_of(place)]
    lat, lon = place.lat, place.lon
    across = REACH / max(0.1, cos(radians(lat)))
    south, north = floor(lat - REACH) * 360, floor(lat + REACH) * 360
    keys: list[Key] = []
    for column in range(floor(lon - across), floor(lon + across) + 1):
        keys.append(south + column % 360)
        if north != south:
            keys.append(north + column % 360)
    return keys


def _regions_led_from(place: Place) -> tuple[str, ...]:
    region = region_of(place)
    return (place.country, WORLD) if region == place.country else (region, place.country, WORLD)


def _loudness(story: Story, time: float) -> float:
    """An incident leads its region unless other talk there is much louder."""
    volume = story.talk.volume(time)
    return 3 + 3 * volume if story.is_live(time) else volume


class Atlas:
    """The stories by place, and in the order in which they were last heard of."""

    def __init__(self, stories: Iterable[Story], leads: dict[str, int], next_serial: int) -> None:
        self.stories: OrderedDict[int, Story] = OrderedDict()
        self.leads = leads  # The serial of each region's loudest story.
        self.next_serial = next_serial
        self._index: dict[Key, list[Story]] = {}
        for story in stories:
            self.add(story)

    def new_story(self, place: Place, time: float) -> Story:
        story = Story(self.next_serial, place, Talk(time, time))
        self.next_serial += 1
        self.add(story)
        return story

    def add(self, story: Story) -> None:
        self.stories[story.serial] = story
        for key in _keys_reached_from(story.place):
            self._index.setdefault(key, []).append(story)

    def remove(self, story: Story) -> None:
        del self.stories[story.serial]
        self._resign(story)
        for key in _keys_reached_from(story.place):
            self._index[key].remove(story)
            if not self._index[key]:
                del self._index[key]

    def trim(self) -> None:
        """If the stories have grown too big, drop the stalest that have no incident."""
        excess = sum(map(Story.size, self.stories.values())) - MAX_BYTES
        for story in list(self.stories.values()):
            if excess <= 0:
                break
            if not story.incident:
                excess -= story.size()
                self.remove(story)

    def move(self, story: Story, place: Place) -> None:
        self.remove(story)
        story.place = place
        self.add(story)
        self.promote(story, story.talk.time)

    def find(self, place: Place, time: float, besides: Story | None = None) -> Story | None:
        """The story of this very region, or the nearest in reach, preferring a live incident."""
        if is_wide(place):
            return self.of_region(region_of(place), time)
        lat, lon = place.lat, place.lon
        best, best_rank = None, (True, REACH * REACH, 0)
        for story in self._index.get(floor(lat) * 360 + floor(lon) % 360, ()):
            north = story.place.lat - lat
            if -REACH < north < REACH:
                # The ground is flat enough at this range.
                east = ((story.place.lon - lon + 180) % 360 - 180) * cos(radians(lat))
                square = north * north + east * east
                if square < REACH * REACH and story is not besides and story.covers(time):
                    rank = (not story.is_live(time), square, story.serial)
                    if rank < best_rank:
                        best, best_rank = story, rank
        return best

    def of_region(self, region: str, time: float) -> Story | None:
        """The story of the reports that name only this province or country."""
        best = None
        for story in self._index.get(region, ()):
            if story.covers(time) and (best is None or story.serial < best.serial):
                best = story
        return best

    def lead(self, region: str, time: float) -> Story | None:
        """The loudest story anywhere in a region."""
        story = self.stories.get(self.leads.get(region, -1))
        return story if story and story.covers(time) else None

    def promote(self, story: Story, time: float, levels: int = 3) -> None:
        """Make a story the lead of its province, country and the world, where it is the loudest."""
        for region in _regions_led_from(story.place)[:levels]:
            lead = self.stories.get(self.leads.get(region, -1))
            if lead is story:
                continue
            if lead is None or _loudness(lead, time) < _loudness(story, time):
                self.leads[region] = story.serial

    def _resign(self, story: Story) -> None:
        for region in _regions_led_from(story.place):
            if self.leads.get(region) == story.serial:
                del self.leads[region]
