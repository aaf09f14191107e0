"""How places stand to each other."""

from detectors.distance import km_between
from detectors.records import Place

SAME_SCENE_KM = 40  # A city with its suburbs and airport, which reports name interchangeably.
NEARBY_KM = 150  # Reports of an attack in a small town often name the nearest big one.
WORLD = ""


def is_wide(place: Place) -> bool:
    return place.precision in ("province", "country")


def km_apart(one: Place, other: Place) -> float:
    return km_between(one.lat, one.lon, other.lat, other.lon)


def region_of(place: Place) -> str:
    """The key of the smallest region that holds a place, or that it is."""
    if place.precision == "country":
        return place.country
    province = place.name if place.precision == "province" else place.province
    return f"{place.country}/{province}" if province else place.country


def regions_above(place: Place) -> tuple[str, ...]:
    """The keys of the province and country that hold a place, smallest first."""
    if place.precision == "country":
        return ()
    if place.precision == "province" or not place.province:
        return (place.country,)
    return (f"{place.country}/{place.province}", place.country)


def encloses(region: Place, place: Place) -> bool:
    return is_wide(region) and region_of(region) in regions_above(place)


def spills_into(town: Place, province: Place) -> bool:
    """A big city is often named for a small province beside its own."""
    return (
        province.precision == "province"
        and not is_wide(town)
        and km_apart(town, province) <= SAME_SCENE_KM
    )


def sharpness(place: Place) -> float:
    """From 0 to 1: how much it narrows down the scene to name this place."""
    people = max(place.population, 2_000_000 if place.precision == "district" else 50_000)
    return float((50_000 / people) ** 0.35)
