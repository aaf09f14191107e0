"""Place an event record from its city, province and country fields."""

import re
from collections.abc import Iterator
from functools import lru_cache

from detectors.distance import km_between
from detectors.places.cues import without_kind_words
from detectors.places.gazetteer import Entry, Kind
from detectors.places.names import Names, Option
from detectors.places.spelling import key_of, without_articles
from detectors.places.variants import Variants
from detectors.records import Place

_ASIDES = re.compile(r"[(),/;]")
_PADDING = re.compile(r"^(?:near|outside|(?:north|south|east|west)\w* of) | (?:town|village|area)$")
_BLANKS = frozenset(("", "unknown", "na", "n a", "none", "multiple", "international"))
_LONGEST_FIELD = 200
_ACROSS_A_BOUNDARY_KM = 150  # Provinces are redrawn, and records name the old ones.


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
        self.find = lru_cache(100_000)(self._find)
        self.country = lru_cache(2_000)(self._country)
        self._province = lru_cache(10_000)(self._find_province)

    def _country(self, field: str | None) -> Entry | None:
        """The country with that name or ISO code, or the one that has such a region."""
        if field and (by_code := self._names.gazetteer.country_with_code(field.strip().upper())):
            return by_code
        for key in _keys(field):
            options = self._exact(key, None)
            for _, entry in options:
                if entry.kind is Kind.COUNTRY:
                    return entry
            if options and options[0][1].kind is Kind.PROVINCE:  # Northern Ireland, Corsica.
                return self._names.gazetteer.country_with_code(options[0][1].place.country)
        return None

    def _find(self, city: str | None, province: str | None, country: str | None) -> Place | None:
        nation = self.country(country)
        if nation is None and not is_blank(country):
            return None
        code = nation.place.country if nation else None
        area = self._province(province, code)
        entry = self._town(city, area, code or (area.place.country if area else None))
        found = entry or area or nation
        return found.place if found else None

    def _find_province(self, field: str | None, country: str | None) -> Entry | None:
        for options in self._candidates(field, country):
            if options := [o for o in options if o[1].kind < Kind.COUNTRY]:
                return max(options, key=lambda o: o[0] + 2 * o[1].kind)[1]
        return None

    def _town(self, field: str | None, area: Entry | None, country: str | None) -> Entry | None:
        for options in self._candidates(field, country):
            scored = [
                (prior + fit - 0.5 * entry.kind, entry)
                for prior, entry in options
                if entry.kind < Kind.COUNTRY and (fit := _fit(entry, area)) is not None
            ]
            if scored:
                return max(scored, key=lambda option: option[0])[1]
        return None

    def _candidates(self, field: str | None, country: str | None) -> Iterator[list[Option]]:
        """Exact spellings first, and variants only if the caller is still looking."""
        keys = _keys(field)
        for key in keys:
            yield self._exact(key, country)
        for key in keys if country else ():
            yield self._variants.options(key, country)

    def _exact(self, key: str, country: str | None) -> list[Option]:
        name, _ = self._names.look_up(key, len(key) <= 3)
        if name is None:
            return []
        return name.by_country.get(country, []) if country else name.options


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
