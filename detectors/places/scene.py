"""Of the places that a text names, choose the one where it happened."""

from detectors.distance import km_between
from detectors.places import cues
from detectors.places.gazetteer import PRECISIONS, WORLD_REGION, Entry
from detectors.places.spotting import Span
from detectors.places.wording import ASIDE, IMPLIED
from detectors.places.words import Passage
from detectors.records import Place

_MOST_CONSIDERED = 30


def choose_scene(spans: list[Span]) -> Place | None:
    """Take the best-worded place, then the most specific place that lies within it."""
    found = [(s.entry, s) for s in spans[:_MOST_CONSIDERED] if s.entry and s.scene >= ASIDE]
    if len(found) < 2:
        return _point(*found[0]) if found else None

    ranked = _best_worded_first(found)
    scene = ranked[0]
    for _ in PRECISIONS:
        for other in ranked:
            if other is not scene and _narrows(other[0], scene[0]):
                scene = other
                break
        else:
            break
    return _point(*scene)


def _best_worded_first(found: list[tuple[Entry, Span]]) -> list[tuple[Entry, Span]]:
    agreeing: dict[str, float] = {}
    for entry, span in found:
        agreeing[entry.place.country] = agreeing.get(entry.place.country, 0) + span.scene

    def weight(n: int) -> float:
        entry, span = found[n]
        doubt = 0.2 * (span.belief < 1) + 0.5 * (entry.kind is WORLD_REGION)
        in_an_address = (n + 1 < len(found) and found[n + 1][1].after_comma) or span.after_comma
        backing = min(agreeing[entry.place.country], 2) + in_an_address
        return span.scene + 0.15 * backing - doubt - 0.06 * n

    return [found[n] for n in sorted(range(len(found)), key=weight, reverse=True)]


def _point(entry: Entry, span: Span) -> Place:
    return span.offset.applied_to(entry.place) if span.offset else entry.place


def unplaced_scene(passage: Passage, spans: list[Span], rough: Place | None) -> str | None:
    """The name of a scene that the index lacks, and nothing else of the text."""
    if rough and rough.precision in ("site", "city"):
        return None
    for span in spans:
        if span.belief <= 0 and span.scene >= IMPLIED and _is_surely_a_place(passage, span):
            return passage.spelling(span.first, span.last)
    return None


def _is_surely_a_place(passage: Passage, span: Span) -> bool:
    """The name may be sent to an online geocoder, so it must not be a person's."""
    words = passage.words[span.first : span.last + 1]
    unheard_of = words[0].capital and all(word.rare or len(word.key) < 3 for word in words)
    if not unheard_of or words[0].capitals or passage.words[span.last + 1].key == "s":
        return False
    after_in = passage.words[span.first - 1].key in cues.IN
    return span.wording > 1 and bool(span.kind or span.offset or after_in)


def _narrows(entry: Entry, scene: Entry) -> bool:
    one, other = entry.place, scene.place
    if PRECISIONS.index(one.precision) >= PRECISIONS.index(other.precision):
        return scene.kind is WORLD_REGION and entry.kind < WORLD_REGION
    if scene.contains(entry) or (other.precision == "country" and one.country == other.country):
        return True
    if other.precision == "province" and entry.province == scene.province != 0:
        return True
    reach = {"city": 40, "district": 60, "province": 150}.get(other.precision, 0)
    near = km_between(one.lat, one.lon, other.lat, other.lon) < reach
    return scene.kind is WORLD_REGION or (near and one.country == other.country)
