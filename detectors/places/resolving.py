"""Choose what each name means, in the light of the other names in the text."""

from functools import lru_cache
from itertools import pairwise
from operator import itemgetter

from detectors.distance import km_between
from detectors.places.gazetteer import Entry, Kind
from detectors.places.names import RIVAL_MARGIN, Name, Option, name_of
from detectors.places.spotting import Span
from detectors.places.variants import Variants
from detectors.places.words import Passage
from detectors.records import Place

_NEIGHBOURS = 5  # A name is read with this many on either side, so long texts stay linear.
_CHAIN_BONUS = 2.0  # For a place that is written next to an area that contains it.
_MOST_LIFT = 3.5  # What context can gain one reading over another, outside a chain.
_MOST_NAMESAKES = 3
_SAME_PLACE_KM = 50
_VARIANT_DOUBT = 4.6
_score = itemgetter(0)

Context = list[tuple[Entry, bool]]  # Believed places nearby, and whether each is chained to it.


def resolve(passage: Passage, spans: list[Span], variants: Variants) -> None:
    """Give each span its likeliest entry, and the belief in it: a place if that is above 0."""
    for span in spans:
        if span.name:
            _choose(span, span.name.options if span.kind else span.name.likely, [])
    if len(spans) < 2:
        return
    for inner, outer in pairwise(spans):
        if outer.chained:
            _choose_together(inner, outer)
    # The surest go first, so that the doubtful lean on settled neighbours.
    for n in sorted(range(len(spans)), key=lambda n: (not spans[n].name, -spans[n].belief)):
        span = spans[n]
        if context := _context(spans, n):
            if span.name:
                _choose(span, _options_in_play(span.name, context), context)
            if span.introduced or span.after_comma or _is_before_comma(spans, n):
                _try_variants(passage, span, context, variants)
    _drop_contradicted(spans)


def _is_before_comma(spans: list[Span], n: int) -> bool:
    return n + 1 < len(spans) and spans[n + 1].after_comma


def _context(spans: list[Span], n: int) -> Context:
    """A span's chain is the run of names around it: "Bama town, Borno state, Nigeria"."""
    start, stop = max(0, n - _NEIGHBOURS), min(len(spans), n + _NEIGHBOURS + 1)
    chain_start = chain_end = n
    while chain_start > start and spans[chain_start].chained:
        chain_start -= 1
    while chain_end + 1 < stop and spans[chain_end + 1].chained:
        chain_end += 1
    name = spans[n].name
    return [
        (other.entry, chain_start <= m <= chain_end)
        for m, other in enumerate(spans[start:stop], start)
        if other.entry and other.belief > 0 and m != n
        if other.name is not name or chain_start <= m <= chain_end
    ]


def _options_in_play(name: Name, context: Context) -> list[Option]:
    """The likeliest readings, and those that the context could lift past them."""
    if len(name.options) == len(name.likely):
        return name.likely
    best = name.likely[0][0]
    lift = _MOST_LIFT + _CHAIN_BONUS * 2 * any(chained for _, chained in context)
    options = name.likely[:]
    for country in {entry.place.country: 0 for entry, _ in context}:
        for option in name.by_country.get(country, ()):
            if option[0] < best - lift:
                break
            if option not in name.likely:
                options.append(option)
    return options


def _choose(span: Span, options: list[Option], context: Context) -> None:
    if context or span.kind:
        options = [(p + _fit(span, e) + _support(e, context), e) for p, e in options]
        options.sort(key=_score, reverse=True)
    span.belief, span.entry = options[0][0] + span.evidence, options[0][1]
    span.ranking = options


def _fit(span: Span, entry: Entry) -> float:
    """Whether the entry is the kind of place that the text calls it."""
    if span.kind is None or entry.kind is span.kind:
        return 0
    if span.kind is Kind.PROVINCE and entry.kind is Kind.TOWN:
        return -1.2
    return -0.7 * min(2, abs(entry.kind - span.kind))


def _choose_together(inner: Span, outer: Span) -> None:
    """In "Athens, Georgia" neither name has its usual meaning."""
    if not inner.name or not outer.name:
        return
    best = max(inner.belief, 0) + max(outer.belief, 0)
    for (prior, entry), (area_prior, area) in _nested(inner.name, outer.name):
        bonus = _tie(entry, area) + _CHAIN_BONUS
        one = prior + _fit(inner, entry) + inner.evidence + bonus
        other = area_prior + _fit(outer, area) + outer.evidence + bonus
        if one > 0 and other > 0 and one + other > best:
            best = one + other
            inner.entry, inner.belief, outer.entry, outer.belief = entry, one, area, other


@lru_cache(2_000)
def _nested(inner: Name, outer: Name) -> list[tuple[Option, Option]]:
    """The readings of two names in which the first lies within the second."""
    return [
        (option, area)
        for area in outer.options
        if area[1].kind > Kind.TOWN
        for option in inner.by_country.get(area[1].place.country, ())
        if area[1].contains(option[1])
    ]


def _support(entry: Entry, context: Context) -> float:
    """The best tie to another place and a little for each further one, or else a penalty."""
    best = total = against = 0.0
    country = entry.place.country
    for other, chained in context:
        if other.place.country != country:
            if entry.kind < Kind.COUNTRY and other.kind < Kind.WORLD_REGION and entry.fame < 5.7:
                against = max(against, 3.0 if chained and other.kind > entry.kind else 1.0)
            continue
        tie = _tie(entry, other)
        if chained and (other.contains(entry) or entry.contains(other)):
            tie += _CHAIN_BONUS
        best, total = max(best, tie), total + tie
    return best + min(2.5, (total - best) / 2) if best else -against


def _drop_contradicted(spans: list[Span]) -> None:
    """A village is not the one meant if its address goes on to somewhere far from it."""
    area: Span | None = None
    for span in reversed(spans):
        if span.entry and span.belief > 0:
            if area and _contradicts(area, span.entry):
                span.belief = 0
            elif span.after_comma and (span.kind or span.entry.kind > Kind.TOWN):
                area = span
        if not span.after_comma:
            area = None


def _contradicts(span: Span, entry: Entry) -> bool:
    area = span.entry
    assert area
    if entry.fame > 5.7 or entry.kind >= Kind.COUNTRY or area.contains(entry):
        return False
    if area.place.precision == "country" or entry.kind is area.kind is Kind.PROVINCE:
        return False
    if area.place.precision == "province":
        return area.province != entry.province and _km(entry, area) > 150
    return _km(entry, area) > (60 if area.kind is Kind.TOWN else 100)


@lru_cache(20_000)
def _tie(entry: Entry, other: Entry) -> float:
    """How much two places of one country bear each other out."""
    if entry.row == other.row:
        return 0.1
    if Kind.COUNTRY in (entry.kind, other.kind):
        return 0.8 if entry.place.country == "US" else 1.5
    if entry.contains(other) or other.contains(entry):
        return 2.3
    if _km(entry, other) < 80:
        return 2.0
    if entry.province == other.province:
        return 1.6
    return 0.4 if entry.place.country == "US" and entry.kind < Kind.PROVINCE else 1.1


def _km(one: Entry, other: Entry) -> float:
    return km_between(one.place.lat, one.place.lon, other.place.lat, other.place.lon)


def _try_variants(passage: Passage, span: Span, context: Context, variants: Variants) -> None:
    """Where the name as spelt fits nothing around it, look for one that sounds the same."""
    countries = dict.fromkeys(entry.place.country for entry, _ in context)
    if span.entry and (span.entry.fame > 5.7 or (span.belief > 0 and _is_borne_out(span, context))):
        return
    words = passage.words[span.first : span.last + 1]
    if not any(word.capital and word.rare for word in words):
        return
    key = " ".join(word.key for word in words)
    options = [option for country in countries for option in variants.options(key, country)]
    if not options:
        return
    evidence = span.wording - _VARIANT_DOUBT
    trial = Span(span.first, span.last, None, evidence, kind=span.kind)
    _choose(trial, options, context)
    if trial.belief > (max(0, span.belief) if span.entry else 0):
        span.name = name_of(options, (_VARIANT_DOUBT, _VARIANT_DOUBT))
        span.entry, span.belief, span.ranking = trial.entry, trial.belief, trial.ranking


def _is_borne_out(span: Span, context: Context) -> bool:
    assert span.entry
    areas = [area for area, chained in context if chained and span.entry.kind < area.kind]
    within = all(area.contains(span.entry) or _km(area, span.entry) < 100 for area in areas)
    return within and _support(span.entry, context) > 0


def namesakes(span: Span) -> tuple[Place, ...]:
    """The other readings that further posts might favour: a few, and each somewhere else."""
    if len(span.ranking) < 2:
        return ()
    least = span.ranking[0][0] - RIVAL_MARGIN
    return _distinct(span.entry, *[entry for score, entry in span.ranking[:6] if score > least])


@lru_cache(10_000)
def _distinct(*entries: Entry) -> tuple[Place, ...]:
    kept: list[Entry] = []
    for entry in entries:
        if not any(_is_same_place(entry, other) for other in kept):
            kept.append(entry)
    return tuple(entry.place for entry in kept[1 : 1 + _MOST_NAMESAKES])


def _is_same_place(one: Entry, other: Entry) -> bool:
    return one.contains(other) or other.contains(one) or _km(one, other) < _SAME_PLACE_KM
