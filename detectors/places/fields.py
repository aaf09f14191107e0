"""Place an event record from its city, province and country fields."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from detectors.distance import km_between
from detectors.places.cues import without_kind_words
from detectors.places.gazetteer import Entry, Kind
from detectors.places.names import Names, Option
from detectors.places.spelling import key_of, without_articles
from detectors.places.variants import ALIKE, Variants
from detectors.records import Place

_ASIDES = re.compile(r"[(),/;]")
_PADDING = re.compile(r"^(?:near|outside|(?:north|south|east|west)\w* of) | (?:town|village|area)$")
_BLANKS = frozenset(("", "unknown", "na", "n a", "none", "multiple", "international"))
_FORMER_USSR = "UA BY MD EE LV LT GE AM AZ KZ UZ TM KG TJ"
_SUCCESSORS = {
    "soviet union": _FORMER_USSR,
    "ussr": _FORMER_USSR,
    "yugoslavia": "XK ME BA HR SI MK",
    "fry": "XK ME",
    "serbia montenegro": "XK ME",
    "czechoslovakia": "SK",
}
_ALIKE_IN_A_COUNTRY = 0.8  # With no province to check it against, a variant must be closer.
_LONGEST_FIELD = 200
_ACROSS_A_BOUNDARY_KM = 150  # Provinces are redrawn, and records name the old ones.


@lru_cache(50_000)
def is_blank(field: str | None) -> bool:
    return not field or key_of(field[:_LONGEST_FIELD]) in _BLANKS


def _keys(field: str | None) -> list[str]:
    """The field as a whole, then each part of one such as "Myanmar (Burma)", then bare names."""
    if field is None or is_blank(field):
        return []
    field = field[:_LONGEST_FIELD]
    keys = [key_of(part) for part in (field, field.replace("'", ""), *_ASIDES.split(field))]
    keys += [without_kind_words(_PADDING.sub("", key)) for key in keys]
    keys += map(without_articles, keys[:])
    return [key for key in dict.fromkeys(keys) if key not in _BLANKS]


class Fields:
    def __init__(self, names: Names, variants: Variants) -> None:
        self._names, self._variants = names, variants
        self._with_code = names.gazetteer.country_with_code
        self.find = lru_cache(50_000)(self._find)
        self._territory = lru_cache(2_000)(self._find_territory)
        self._province = lru_cache(10_000)(self._find_province)

    def country(self, field: str | None) -> Entry | None:
        territory = self._territory(field)
        return self._with_code(territory.place.country) if territory else None

    def _find_territory(self, field: str | None) -> Entry | None:
        """What a country field names: a country, or a part of one such as Northern Ireland."""
        if field and (country := self._with_code(field.strip().upper())):
            return country
        for key in _keys(field):
            options = self._names.options(key)
            if areas := [o for o in options if o[1].kind in (Kind.COUNTRY, Kind.PROVINCE)]:
                return max(areas, key=lambda o: (o[1].kind, o[0]))[1]
        return None

    def _find(self, city: str | None, province: str | None, country: str | None) -> Place | None:
        territory = self._territory(country)
        if territory is None and not is_blank(country):
            return None
        countries = _lands(country, territory.place.country) if territory else ()
        area = self._province(province, countries) or territory
        found = self._town(city, area, countries) or area
        return found.place if found else None

    def _find_province(self, field: str | None, countries: tuple[str, ...]) -> Entry | None:
        for options in self._candidates(field, countries, _ALIKE_IN_A_COUNTRY):
            return max(options, key=lambda option: option[0] + 2 * option[1].kind)[1]
        return None

    def _town(
        self, field: str | None, area: Entry | None, countries: tuple[str, ...]
    ) -> Entry | None:
        narrowed = area is not None and area.kind < Kind.COUNTRY
        alike = ALIKE if narrowed else _ALIKE_IN_A_COUNTRY
        for options in self._candidates(field, countries, alike):
            scored = [
                (prior + fit - 0.5 * entry.kind, entry)
                for prior, entry in options
                if (fit := _fit(entry, area)) is not None
            ]
            if scored:
                return max(scored, key=lambda option: option[0])[1]
        return None

    def _candidates(
        self, field: str | None, countries: tuple[str, ...], alike: float
    ) -> Iterator[list[Option]]:
        """Exact spellings first, and variants only if the caller is still looking."""
        keys = _keys(field)
        exact = map(self._names.options, keys)
        variants = (self._variants.options(k, c, alike) for k in keys for c in countries)
        for options in chain(exact, variants):
            within = [o for o in options if not countries or o[1].place.country in countries]
            if smaller := [o for o in within if o[1].kind < Kind.COUNTRY]:
                yield smaller


def _lands(field: str | None, code: str) -> tuple[str, ...]:
    """The countries in which a record's town may lie today."""
    return (code, *_SUCCESSORS.get(key_of(field or ""), "").split())


def _fit(entry: Entry, area: Entry | None) -> float | None:
    """How well a town fits the record's province. None: it is some other town of that name."""
    if area is None or area.place.precision == "country":
        return 0
    if entry.province == area.province != 0:
        return 3 + (entry.district == area.district != 0)
    km = km_between(entry.place.lat, entry.place.lon, area.place.lat, area.place.lon)
    if km < _ACROSS_A_BOUNDARY_KM:
        return 1.5
    return 0 if entry.fame > 4.5 else None
