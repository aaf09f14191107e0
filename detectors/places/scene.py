"""Of the places that a text names, choose the one where it happened."""

from detectors.distance import km_between
from detectors.places.gazetteer import PRECISIONS, Entry, Kind
from detectors.places.spotting import Span
from detectors.places.wording import ASIDE

_MOST_CONSIDERED = 30


def choose_scene(spans: list[Span]) -> Entry | None:
    """Take the best-worded place, then the most specific place that lies within it."""
    found = [(s.entry, s) for s in spans[:_MOST_CONSIDERED] if s.entry and s.scene >= ASIDE]
    if len(found) < 2:
        return found[0][0] if found else None

    def weight(n: int) -> float:
        entry, span = found[n]
        agreeing = sum(s.scene for e, s in found if e.place.country == entry.place.country)
        doubt = 0.2 * (span.belief < 1) + 0.5 * (entry.kind is Kind.WORLD_REGION)
        return span.scene + 0.15 * min(agreeing, 2) - doubt - 0.06 * n

    ranked = [found[n][0] for n in sorted(range(len(found)), key=weight, reverse=True)]
    scene = ranked[0]
    for _ in PRECISIONS:
        narrower = next((entry for entry in ranked if _narrows(entry, scene)), None)
        if narrower is None:
            break
        scene = narrower
    return scene


def _narrows(entry: Entry, scene: Entry) -> bool:
    one, other = entry.place, scene.place
    if PRECISIONS.index(one.precision) >= PRECISIONS.index(other.precision):
        return scene.kind is Kind.WORLD_REGION and entry.kind < Kind.WORLD_REGION
    if scene.contains(entry) or other.precision == "country" and one.country == other.country:
        return True
    if other.precision == "province" and entry.province == scene.province != 0:
        return True
    reach = {"city": 40, "district": 60, "province": 150}.get(other.precision, 0)
    near = km_between(one.lat, one.lon, other.lat, other.lon) < reach
    return scene.kind is Kind.WORLD_REGION or (near and one.country == other.country)
