"""Places given by distance and direction: "20 km north of Mosul"."""

import re
from math import cos, radians, sin
from typing import NamedTuple

from msgspec.structs import replace

from detectors.places.cues import words
from detectors.records import Place

_KM_A_DEGREE = 111.2
_KM_A_MILE = 1.609
_NEARLY_THERE_KM = 10
_WINDS = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw".split()  # noqa: SIM905
_INITIALS = {"north": "n", "south": "s", "east": "e", "west": "w", "nord": "n", "sud": "s"}
_INITIALS |= {"ouest": "w", "est": "e", "norte": "n", "sur": "s", "oeste": "w", "este": "e"}
_DIRECTION = re.compile("|".join(sorted(_INITIALS, key=len, reverse=True)))
_PHRASE = re.compile(
    r"(?<![\d.,])(\d{1,3}(?:\.\d)?) ?(km|kil[oó]m\w+|mi)(?:s|les?)?\b(?: \([^)]{1,20}\))? "
    r"(?:to the |al |au |à l')?([a-z-]{1,12}(?: east| west)?) (?:of |de |d')"
    r"(?:the )?(?:(?:capital|city|town),? (?:of )?)?#?$",
    re.IGNORECASE,
)
UNITS = words("km kms kilometers kilometres kilometros mi mile miles")


class Offset(NamedTuple):
    km: float
    wind: str

    def applied_to(self, place: Place) -> Place:
        """The point meant. It is no town, and no surer than a district."""
        if self.km < _NEARLY_THERE_KM or place.precision not in ("site", "city"):
            return place
        bearing, degrees = radians(22.5 * _WINDS.index(self.wind)), self.km / _KM_A_DEGREE
        lat = max(-90, min(90, place.lat + degrees * cos(bearing)))
        lon = place.lon + degrees * sin(bearing) / cos(radians(place.lat))
        return replace(
            place,
            name=f"{self.km:.0f} km {self.wind.upper()} of {place.name}",
            lat=round(lat, 3),
            lon=round((lon + 180) % 360 - 180, 3),
            geonameid=None,
            precision="district",
            population=0,
        )


def offset_ending(text: str) -> Offset | None:
    """The distance and direction with which the text ends, just before a name."""
    found = _PHRASE.search(text)
    if found is None:
        return None
    direction = re.sub("[ -]", "", found[3].lower())
    wind = _DIRECTION.sub(lambda word: _INITIALS[word[0]], direction)
    km = float(found[1]) * (_KM_A_MILE if found[2].lower() == "mi" else 1)
    return Offset(km, wind) if wind in _WINDS else None
