"""The steps from a text to its places, in order."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from detectors.chunks import chunks
from detectors.places.fields import Fields
from detectors.places.gazetteer import Gazetteer, shipped_gazetteer
from detectors.places.grid import Grid
from detectors.places.names import Names
from detectors.places.resolving import resolve
from detectors.places.scene import choose_scene, unplaced_scene
from detectors.places.spotting import Span, spot
from detectors.places.tables import DATA
from detectors.places.variants import Variants
from detectors.places.vocabulary import Vocabulary
from detectors.places.wording import ASIDE, read_wording
from detectors.places.words import Passage, Words
from detectors.records import Location, Mention, Place

# Each step is taken for this many characters of text before the next step, which keeps its code
# and its tables in the processor's cache.
_CHUNK = 40_000


class Locator:
    def __init__(self, gazetteer: Gazetteer, vocabulary: Vocabulary) -> None:
        self._names = Names(gazetteer, vocabulary)
        self._words = Words(self._names)
        self._variants = Variants(gazetteer)
        self._fields = Fields(self._names, self._variants)

    @classmethod
    def load(cls) -> "Locator":
        return cls(shipped_gazetteer(), Vocabulary(DATA / "words.zip"))

    def locate(self, text: str) -> Location:
        """Every place that the text names, and the one where it says that something happened."""
        return self._locate_together([text])[0]

    def locate_all(self, texts: Sequence[str]) -> list[Location]:
        """The location of each text: the same as one at a time, but sooner."""
        located = (self._locate_together(chunk) for _, chunk in chunks(texts, _CHUNK))
        return list(chain.from_iterable(located))

    def _locate_together(self, texts: Sequence[str]) -> list[Location]:
        passages = self._words.read(texts)
        spotted = [spot(passage, self._names) for passage in passages]
        worded = list(map(read_wording, passages, spotted))
        for passage, spans in zip(passages, worded, strict=True):
            resolve(passage, spans, self._variants)
        return list(map(self._location, passages, worded))

    def _location(self, passage: Passage, spans: list[Span]) -> Location:
        places = _listed(spans)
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


def _listed(spans: list[Span]) -> list[Span]:
    """A demonym counts as a place only where it says where something is."""
    return [
        s for s in spans if s.belief > 0 and s.name and (s.scene >= ASIDE or not s.name.demonym)
    ]


def _mentions(passage: Passage, spans: list[Span]) -> list[Mention]:
    mentions = []
    done = end = 0
    for span in spans:
        assert span.entry
        start = end + len("".join(passage.parts[done : 2 * span.first + 1]))
        end, done = start + len(passage.spelling(span.first, span.last)), 2 * span.last + 2
        mentions.append(Mention(span.entry.place, start, end, span.scene, span.namesakes))
    return mentions
