"""Choose what each name means, in the light of the other names in the text."""

from functools import lru_cache
from itertools import pairwise

from detectors.distance import km_between
from detectors.places.gazetteer import COUNTRY, PROVINCE, TOWN, WORLD_REGION, Entry, Kind
from detectors.places.names import RIVAL_MARGIN, Name, Option, name_of, score_of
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

Context = tuple[tuple[Entry, bool], ...]  # Believed places nearby, and whether each is chained.
Choice = tuple[float, Entry, tuple[Place, ...]]  # The best reading: its score, and its namesakes.


def resolve(passage: Passage, spans: list[Span], variants: Variants) -> None:
    """Give each span its likeliest entry, and the belief in it: a place if that is above 0."""
    for span in spans:
        _choose(span, ())
    if len(spans) < 2:
        return
    for inner, outer in pairwise(spans):
        outer.chain = inner.chain + (not outer.chained)
        if outer.chained:
            _choose_together(inner, outer)
    # The surest go first, so that the doubtful lean on settled neighbours.
    for _, _, n in sorted([(not span.name, -span.belief, n) for n, span in enumerate(spans)]):
        span = spans[n]
        if context := _context(spans, n):
            _choose(span, context)
            if span.introduced or span.after_comma or _is_before_comma(spans, n):
                _try_variants(passage, span, context, variants)
    _drop_contradicted(spans)


def _is_before_comma(spans: list[Span], n: int) -> bool:
    return n + 1 < len(spans) and spans[n + 1].after_comma


def _context(spans: list[Span], n: int) -> Context:
    span = spans[n]
    context: Context = ()
    for other in spans[n - _NEIGHBOURS if n > _NEIGHBOURS else 0 : n + _NEIGHBOURS + 1]:
        if other.entry and other.belief > 0 and other is not span:
            chained = other.chain == span.chain
            if chained or not span.repeats(other):
                context += ((other.entry, chained),)
    return context


def _choose(span: Span, context: Context) -> None:
    if span.name:
        score, span.entry, span.namesakes = _best_reading(span.name, span.kind, context)
        span.belief = score + span.evidence


@lru_cache(20_000)
def _best_reading(name: Name, kind: Kind | None, context: Context) -> Choice:
    """Posts about one event name the same few places together, so the answer is kept."""
    if context:
        return _best_of(_options_in_play(name, context), kind, context)
    return _best_of(name.options if kind else name.likely, kind, context)


def _options_in_play(name: Name, context: Context) -> list[Option]:
    """The likeliest readings, and those that the context could lift past them."""
    if len(name.options) == len(name.likely):
        return name.likely
    lift = _MOST_LIFT + _CHAIN_BONUS * 2 * any(chained for _, chained in context)
    options = name.likely[:]
    for country in {entry.place.country: 0 for entry, _ in context}:
        for option in name.by_country.get(country, ()):
            if option[0] < name.prior - lift:
                break
            if option not in name.likely:
                options.append(option)
    return options


def _best_of(options: list[Option], kind: Kind | None, context: Context) -> Choice:
    if context or kind:
        options = [(p + _fit(kind, e) + _support(e, context), e) for p, e in options]
        options.sort(key=score_of, reverse=True)
    best, entry = options[0]
    if len(options) == 1 or options[1][0] <= best - RIVAL_MARGIN:
        return best, entry, ()
    return best, entry, _namesakes(*[e for score, e in options[:6] if score > best - RIVAL_MARGIN])


def _fit(kind: Kind | None, entry: Entry) -> float:
    """Whether the entry is the kind of place that the text calls it."""
    if kind is None or entry.kind is kind:
        return 0
    if kind is PROVINCE and entry.kind is TOWN:
        return -1.2
    return -0.7 * min(2, abs(entry.kind - kind))


def _choose_together(inner: Span, outer: Span) -> None:
    """In "Athens, Georgia" neither name has its usual meaning."""
    if not inner.name or not outer.name:
        return
    best = max(inner.belief, 0) + max(outer.belief, 0)
    for (prior, entry), (area_prior, area) in _nested(inner.name, outer.name):
        bonus = _tie(entry, area) + _CHAIN_BONUS
        one = prior + _fit(inner.kind, entry) + inner.evidence + bonus
        other = area_prior + _fit(outer.kind, area) + outer.evidence + bonus
        if one > 0 and other > 0 and one + other > best:
            best = one + other
            inner.entry, inner.belief, outer.entry, outer.belief = entry, one, area, other


@lru_cache(2_000)
def _nested(inner: Name, outer: Name) -> list[tuple[Option, Option]]:
    """The readings of two names in which the first lies within the second."""
    return [
        (option, area)
        for area in outer.options
        if area[1].kind > TOWN
        for option in inner.by_country.get(area[1].place.country, ())
        if area[1].contains(option[1])
    ]


def _support(entry: Entry, context: Context) -> float:
    """The best tie to another place and a little for each further one, or else a penalty."""
    best = total = against = 0.0
    country = entry.place.country
    for other, chained in context:
        if other.place.country != country:
            if entry.kind < COUNTRY and other.kind < WORLD_REGION and entry.fame < 5.7:
                against = 3.0 if chained and other.kind > entry.kind else against or 1.0
            continue
        tie = _tie(entry, other)
        if chained and (other.contains(entry) or entry.contains(other)):
            tie += _CHAIN_BONUS
        total += tie
        if tie > best:
            best = tie
    return best + min(2.5, (total - best) / 2) if best else -against


def _drop_contradicted(spans: list[Span]) -> None:
    """A village is not the one meant if its address goes on to somewhere far from it."""
    area: Span | None = None
    for span in reversed(spans):
        if span.entry and span.belief > 0:
            if area and _contradicts(area, span.entry):
                span.belief = 0
            elif span.after_comma and (span.kind or span.entry.kind > TOWN):
                area = span
        if not span.after_comma:
            area = None


def _contradicts(span: Span, entry: Entry) -> bool:
    area = span.entry
    assert area
    if entry.fame > 5.7 or entry.kind >= COUNTRY or area.contains(entry):
        return False
    if area.place.precision == "country" or entry.kind is area.kind is PROVINCE:
        return False
    if area.place.precision == "province":
        return area.province != entry.province and _km(entry, area) > 150
    return _km(entry, area) > (60 if area.kind is TOWN else 100)


@lru_cache(20_000)
def _tie(entry: Entry, other: Entry) -> float:
    """How much two places of one country bear each other out."""
    if entry.row == other.row:
        return 0.1
    if COUNTRY in (entry.kind, other.kind):
        return 0.8 if entry.place.country == "US" else 1.5
    if entry.contains(other) or other.contains(entry):
        return 2.3
    if _km(entry, other) < 80:
        return 2.0
    if entry.province == other.province:
        return 1.6
    return 0.4 if entry.place.country == "US" and entry.kind < PROVINCE else 1.1


def _km(one: Entry, other: Entry) -> float:
    return km_between(one.place.lat, one.place.lon, other.place.lat, other.place.lon)


def _try_variants(passage: Passage, span: Span, context: Context, variants: Variants) -> None:
    """Where the name as spelt fits nothing around it, look for one that sounds the same."""
    if span.entry and span.entry.fame > 5.7:
        return
    words = passage.words[span.first : span.last + 1]
    if not [word for word in words if word.capital and word.rare]:
        return
    key = " ".join([word.key for word in words])
    if span.belief > 0 and _is_borne_out(span, context):
        return
    countries = {entry.place.country: 0 for entry, _ in context}
    if options := [option for country in countries for option in variants.options(key, country)]:
        score, entry, namesakes = _best_of(options, span.kind, context)
        belief = score + (span.wording - _VARIANT_DOUBT)
        if belief > max(0, span.belief):
            span.name = name_of(key, options, _VARIANT_DOUBT, _VARIANT_DOUBT)
            span.entry, span.belief, span.namesakes = entry, belief, namesakes


def _is_borne_out(span: Span, context: Context) -> bool:
    assert span.entry
    areas = [area for area, chained in context if chained and span.entry.kind < area.kind]
    within = all(area.contains(span.entry) or _km(area, span.entry) < 100 for area in areas)
    return within and _support(span.entry, context) > 0


@lru_cache(10_000)
def _namesakes(*entries: Entry) -> tuple[Place, ...]:
    """A few of the readings after the first, each of them somewhere else."""
    kept: list[Entry] = []
    for entry in entries:
        if not any(_is_same_place(entry, other) for other in kept):
            kept.append(entry)
    return tuple(entry.place for entry in kept[1 : 1 + _MOST_NAMESAKES])


def _is_same_place(one: Entry, other: Entry) -> bool:
    return one.contains(other) or other.contains(one) or _km(one, other) < _SAME_PLACE_KM
