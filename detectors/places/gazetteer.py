"""The index of places: what goes by a name, what sounds like it, and what lies within what."""

from enum import IntEnum
from functools import lru_cache
from math import log10
from pathlib import Path

import msgspec

from detectors.places.spelling import skeleton
from detectors.places.tables import Table, read_columns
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


class Filed(IntEnum):
    """Why a key is in the index."""

    OPENS_MAJOR = 0  # It is the first words of a well-known place's name.
    OPENS = 1  # It is the first words of some name.
    USUAL = 2  # It means this place, whatever else has the name.
    OWN = 3
    ALIAS = 4
    CODE = 5  # It counts only in capitals: TX, LAX.
    DEMONYM = 6


class Entry(msgspec.Struct, eq=False, gc=False):
    """A place, with the rows of the areas around it (0 if none). An area is around itself."""

    row: int
    kind: Kind
    place: Place
    fame: float
    district: int
    province: int

    def contains(self, other: "Entry") -> bool:
        if self.kind is Kind.COUNTRY:
            return other.kind < Kind.COUNTRY and other.place.country == self.place.country
        return self.row != other.row and self.row in (other.province, other.district)


def fame_of(kind: Kind, population: int) -> float:
    """How readily a place comes to mind, as the digits in a town's population would say it."""
    if kind >= Kind.COUNTRY:
        return 7.5 + log10(population + 1) / 10
    if kind is Kind.PROVINCE:
        return log10(population + 100_000) - 0.1
    if kind is Kind.DISTRICT:
        return log10(population + 10_000) - 0.7
    if kind is Kind.TOWN:
        return log10(population + 500)
    return 5.5  # Only well-known sites are listed.


class Gazetteer:
    def __init__(self, path: Path) -> None:
        self.columns = read_columns(path)
        self._keys, self._sounds = Table("keys", self.columns), Table("sounds", self.columns)
        self._iso_codes = Table("iso_codes", self.columns)
        self._labels = self.columns.pop("labels").tobytes()
        self.entry = lru_cache(20_000)(self._entry)

    def filed_under(self, key: str) -> list[tuple[int, int]]:
        """Why the key is filed (see `Filed`), and for which row; in the order of `Filed`."""
        return [divmod(value, 1 << ROW_BITS) for value in self._keys.get(key)]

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
        kind, province = Kind(columns["kind"][row]), columns["province"][row]
        place = Place(
            name=self._label(row),
            country=columns["country"][row].to_bytes(2).decode().strip("\0"),
            lat=columns["lat"][row] / DEGREE,
            lon=columns["lon"][row] / DEGREE,
            geonameid=columns["geonameid"][row] or None,
            precision=PRECISIONS[columns["precision"][row]],
            province=self._label(province) if province else None,
            population=columns["population"][row],
        )
        fame = fame_of(kind, place.population)
        return Entry(row, kind, place, fame, columns["district"][row], province)
