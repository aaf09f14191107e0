"""A place's name as a headline gives it."""

from detectors.places.gazetteer import shipped_gazetteer
from detectors.plain_text import one_line
from detectors.records import Place


def full_name(place: Place) -> str:
    """The country is spelled out: "Casablanca, MA" would read as Massachusetts."""
    if place.precision == "country":
        return one_line(place.name)
    country = shipped_gazetteer().country_with_code(place.country)
    parts = (place.name, place.province, country.place.name if country else place.country)
    return one_line(", ".join(dict.fromkeys(filter(None, parts))))
