"""From coordinates to a country, by way of the nearest town."""

from collections import defaultdict
from itertools import product
from math import cos, radians

from detectors.places.gazetteer import DEGREE, Gazetteer, Kind

_CELL = DEGREE // 8
_REACHES = (0, 1, 3, 12)  # In cells. Each is tried only if the one before held no town.


class Grid:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._lats, self._lons = gazetteer.columns["lat"], gazetteer.columns["lon"]
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row, kind in enumerate(gazetteer.columns["kind"]):
            if kind == Kind.TOWN:
                self._cells[self._lats[row] // _CELL, self._lons[row] // _CELL].append(row)

    def country_at(self, lat: float, lon: float) -> str | None:
        y, x, narrowing = round(lat * DEGREE), round(lon * DEGREE), cos(radians(lat))

        def distance(row: int) -> float:
            return (self._lats[row] - y) ** 2 + ((self._lons[row] - x) * narrowing) ** 2

        for reach in _REACHES:
            steps = product(range(-reach, reach + 1), repeat=2)
            cells = (self._cells.get((y // _CELL + dy, x // _CELL + dx), ()) for dy, dx in steps)
            if rows := [row for cell in cells for row in cell]:
                return self._gazetteer.entry(min(rows, key=distance)).place.country
        return None
