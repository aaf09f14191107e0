"""Where on the globe each group and place lies, going by its attacks."""

import numpy as np

from batch.network import Floats, Network, inverse

EARTH_RADIUS_KM = 6371


class Ground:
    """Centres are unit vectors, so that the date line is no obstacle; zero where unknown."""

    def __init__(self, network: Network) -> None:
        self._network = network
        lat, lon = (np.radians(network.events[axis].to_numpy()) for axis in ("lat", "lon"))
        points = np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
        placed = ~np.isnan(points).any(axis=0)
        self._points = np.where(placed, points, 0)
        self._weights = network.decayed(2) * placed

    def centres(self, kind: str) -> Floats:
        """A city that has no coordinates is put at its country's centre."""
        totals = [self._network.totals(kind, axis * self._weights) for axis in self._points]
        centres = np.column_stack(totals)
        length = np.linalg.norm(centres, axis=1, keepdims=True)
        if kind != "city":
            return centres * inverse(length)
        countries = np.vstack([self.centres("country"), np.zeros(3)])
        return np.where(length, centres * inverse(length), countries[country_of(self._network)])

    def reach(self) -> Floats:
        """How far each group's attacks lie from its centre on average, in Earth radii."""
        network = self._network
        centres = np.vstack([self.centres("group"), np.zeros(3)])[network.codes["group"]]
        away = np.linalg.norm(self._points.T - centres, axis=1) * self._weights
        return network.totals("group", away) * inverse(network.totals("group", self._weights))


def country_of(network: Network) -> np.ndarray:
    """Each city's country, or -1."""
    return network.locate("country", network.nodes_of("city"))


def kilometres(a: Floats, b: Floats) -> Floats:
    """Between centres, row by row; NaN where either is unknown."""
    km = EARTH_RADIUS_KM * np.arccos(np.einsum("ij,ij->i", a, b).clip(-1, 1))
    return np.where(a.any(axis=1) & b.any(axis=1), km, np.nan)
