"""Distance over the ground."""

from math import asin, cos, radians, sin, sqrt

EARTH_DIAMETER_KM = 12742


def km_between(lat1: float, lon1: float, lat2: float, lon2: float) -> float:
    north, east = sin(radians(lat2 - lat1) / 2), sin(radians(lon2 - lon1) / 2)
    chord = north * north + cos(radians(lat1)) * cos(radians(lat2)) * east * east
    return EARTH_DIAMETER_KM * asin(min(1.0, sqrt(chord)))
