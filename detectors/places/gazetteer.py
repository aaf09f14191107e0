"""The index of places: what goes by a name, what sounds like it, and what lies within what."""

from enum import IntEnum
from functools import cache, lru_cache
from math import log10
from pathlib import Path

import msgspec

from detectors.places.spelling import skeleton
from detectors.places.tables import DATA, Table, read_columns
from detectors.records import Place, Precision

ROW_BITS = 20
DEGREE = 10_000  # Coordinates are stored as whole numbers, to about ten metres.
PRECISIONS: tuple[Precision, ...] = ("site", "city", "district", "province", "country")


class Kind(IntEnum):
    """From the smallest to the largest."""

    SITE = 0
    TOWN = 1
    DISTRICT = 2
    PROVINCE = 3
    COUNTRY = 4
    WORLD_REGION = 5


# Python 3.11 is slow to fetch a member from its enum, and these are wanted for every name.
SITE, TOWN, DISTRICT, PROVINCE, COUNTRY, WORLD_REGION = _KINDS = tuple(Kind)


class Filed(IntEnum):
    """Why a key is in the index."""

    OPENS_MAJOR = 0  # It is the first words of a well-known place's name.
    OPENS = 1  # It is the first words of some name.
    USUAL = 2  # It means this place, whatever else has the name.
    OWN = 3
    ALIAS = 4
    CODE = 5  # It counts only in capitals: TX, LAX.
    DEMONYM = 6


OPENS_MAJOR, OPENS, USUAL, OWN, ALIAS, CODE, DEMONYM = Filed
Filing = tuple[int, int]  # Why a key is filed, and for which row.


class Entry(msgspec.Struct, eq=False, gc=False):
    """A place, with the rows of the areas around it (0 if none). An area is around itself."""

    row: int
    kind: Kind
    place: Place
    fame: float
    district: int
    province: int

    def contains(self, other: "Entry") -> bool:
        if self.kind is COUNTRY:
            return other.kind < COUNTRY and other.place.country == self.place.country
        return self.row != other.row and self.row in (other.province, other.district)


def fame_of(kind: Kind, population: int) -> float:
    """How readily a place comes to mind, as the digits in a town's population would say it."""
    if kind >= COUNTRY:
        return 7.5 + log10(population + 1) / 10
    if kind is PROVINCE:
        return log10(population + 100_000) - 0.1
    if kind is DISTRICT:
        return log10(population + 10_000) - 0.7
    if kind is TOWN:
        return log10(population + 500)
    return 5.5  # Only well-known sites are listed.


class Gazetteer:
    def __init__(self, path: Path) -> None:
        self.columns = read_columns(path)
        self._keys, self._sounds = Table("keys", self.columns), Table("sounds", self.columns)
        self._iso_codes = Table("iso_codes", self.columns)
        self._labels = self.columns.pop("labels").tobytes()
        self.entry = lru_cache(20_000)(self._entry)
        self._province_label = cache(self._label)

    def filed_under(self, key: str) -> list[Filing]:
        """The key's filings, in the order of `Filed`."""
        values = self._keys.get(key)
        return [divmod(value, 1 << ROW_BITS) for value in values] if values else []

    def sounding_like(self, key: str, country: str) -> list[Entry]:
        return [self.entry(row) for row in self._sounds.get(country + skeleton(key))]

    def unspaced_names(self) -> list[str]:
        """Well-known names in the scripts that do not set words apart."""
        return self.columns["unspaced"].tobytes().decode().split()

    def country_with_code(self, code: str) -> Entry | None:
        """The country with that ISO 3166-1 code, of two letters or three."""
        rows = self._iso_codes.get(code)
        return self.entry(rows[0]) if rows else None

    def _label(self, row: int) -> str:
        ends = self.columns["label_end"]
        return self._labels[ends[row - 1] : ends[row]].decode()

    def _entry(self, row: int) -> Entry:
        columns = self.columns
        kind, province = _KINDS[columns["kind"][row]], columns["province"][row]
        place = Place(
            self._label(row),
            _country_code(columns["country"][row]),
            columns["lat"][row] / DEGREE,
            columns["lon"][row] / DEGREE,
            columns["geonameid"][row] or None,
            PRECISIONS[columns["precision"][row]],
            self._province_label(province) if province else None,
            columns["population"][row],
        )
        fame = fame_of(kind, place.population)
        return Entry(row, kind, place, fame, columns["district"][row], province)


@cache
def shipped_gazetteer() -> Gazetteer:
    return Gazetteer(DATA / "places.zip")


@cache
def _country_code(packed: int) -> str:
    return packed.to_bytes(2).decode().strip("\0")
