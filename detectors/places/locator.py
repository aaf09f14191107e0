"""The steps from a text to its places, in order."""

from functools import cached_property

from detectors.places.fields import Fields
from detectors.places.gazetteer import Gazetteer
from detectors.places.grid import Grid
from detectors.places.names import Names
from detectors.places.resolving import namesakes, resolve
from detectors.places.scene import choose_scene, unplaced_scene
from detectors.places.spotting import Span, spot
from detectors.places.tables import DATA
from detectors.places.variants import Variants
from detectors.places.vocabulary import Vocabulary
from detectors.places.wording import ASIDE, read_wording
from detectors.places.words import Passage, Words
from detectors.records import Location, Mention, Place


class Locator:
    def __init__(self, gazetteer: Gazetteer, vocabulary: Vocabulary) -> None:
        self._names = Names(gazetteer, vocabulary)
        self._words = Words(self._names)
        self._variants = Variants(gazetteer)
        self._fields = Fields(self._names, self._variants)

    @classmethod
    def load(cls) -> "Locator":
        return cls(Gazetteer(DATA / "places.zip"), Vocabulary(DATA / "words.zip"))

    def locate(self, text: str) -> Location:
        """Every place that the text names, and the one where it says that something happened."""
        passage = self._words.read(text)
        spans = read_wording(passage, spot(passage, self._names))
        if not spans:
            return Location([], None)
        resolve(passage, spans, self._variants)
        places = [span for span in spans if _is_listed(span)]
        scene = choose_scene(places)
        location = Location(_mentions(passage, places), scene)
        if len(places) < len(spans) and (name := unplaced_scene(passage, spans, scene)):
            location.unplaced = self._address(name, scene)
        return location

    def _address(self, name: str, rough: Place | None) -> str:
        """A name as an online geocoder wants it: "Zorvaki, Borno State, Nigeria"."""
        country = self._fields.country(rough.country) if rough else None
        areas = (rough.province, country.place.name) if rough and country else ()
        return ", ".join(filter(None, (name, *areas)))

    def find(self, city: str | None, province: str | None, country: str | None) -> Place | None:
        """The most specific place that a record's fields agree on. See its `precision`."""
        return self._fields.find(city, province, country)

    def country_code(self, name: str | None) -> str | None:
        """The ISO 3166-1 alpha-2 code for a country's name, former name or code."""
        country = self._fields.country(name)
        return country.place.country if country else None

    def country_at(self, lat: float, lon: float) -> str | None:
        """The country of the nearest town, if there is one within a degree or two."""
        return self._grid.country_at(lat, lon)

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self._names.gazetteer)


def _is_listed(span: Span) -> bool:
    """A demonym counts as a place only where it says where something is."""
    return (
        span.name is not None and span.belief > 0 and (span.scene >= ASIDE or not span.name.demonym)
    )


def _mentions(passage: Passage, spans: list[Span]) -> list[Mention]:
    mentions = []
    done = end = 0
    for span in spans:
        assert span.entry
        start = end + len("".join(passage.parts[done : 2 * span.first + 1]))
        end, done = start + len(passage.spelling(span.first, span.last)), 2 * span.last + 2
        mentions.append(Mention(span.entry.place, start, end, span.scene, namesakes(span)))
    return mentions
