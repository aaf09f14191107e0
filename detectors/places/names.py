"""What a name can mean, and how much doubt there is that it means a place at all.

Every score in this package is on one scale, the logarithm of a population. A reading is believed
when its prior and the evidence for it outweigh the name's doubt. So a doubt of 6 lets a city of
a million through unaided, while a town of ten thousand needs evidence worth 2.
"""

from functools import lru_cache
from operator import itemgetter

import msgspec

from detectors.places import cues
from detectors.places.affixes import is_unspaced
from detectors.places.gazetteer import (
    ALIAS,
    CODE,
    COUNTRY,
    DEMONYM,
    OPENS,
    OWN,
    PROVINCE,
    TOWN,
    USUAL,
    Entry,
    Filing,
    Gazetteer,
)
from detectors.places.vocabulary import (
    COMMON,
    GIVEN_NAME,
    OTHER,
    PLACE,
    SURNAME,
    Usage,
    Vocabulary,
)

Option = tuple[float, Entry]  # A place that a name can mean, after its prior.
score_of = itemgetter(0)

RIVAL_MARGIN = 2.0  # A reading this far behind the best is no longer in the running.
_PRIOR_SHIFT: dict[int, float] = {
    USUAL: 1.6,
    OWN: 0.0,
    ALIAS: -0.9,
    CODE: 0.0,
    DEMONYM: 0.0,
}
_MUCH_POSTED_ABOUT = frozenset(("US", "GB", "CA", "AU", "IE", "NZ"))
_USE_DOUBT = {OTHER: 1.8, PLACE: 0.2, GIVEN_NAME: 2.8, SURNAME: 1.7}
_SHORTNESS_DOUBT = {1: 4, 2: 2.5, 3: 1.0, 4: 0.3}  # By the number of letters.
_LEAST_DOUBT = 4.3
_HIGHEST_PRIOR = 8.6  # A little above the largest country's.
_NEVER_ALONE = cues.KIND_WORDS | cues.COMPASS | cues.CALENDAR | cues.AT | cues.THE | cues.HAPPENINGS
_GRAMMAR = _NEVER_ALONE | cues.VENUES | cues.AUTHORITIES | cues.TITLES | cues.PREPOSITIONS


class Name(msgspec.Struct, eq=False, gc=False):
    key: str
    options: list[Option]  # The likeliest first.
    prior: float  # That of the likeliest.
    likely: list[Option]  # The few that come close to it.
    by_country: dict[str, list[Option]]
    doubt: float  # When it is written with a capital, or in a script that has none.
    lower_case_doubt: float
    demonym: bool = False
    code: bool = False


Found = tuple[Name | None, int | None]  # A key's name, and whether longer names open with it.


def name_of(
    key: str,
    options: list[Option],
    doubt: float,
    lower_case_doubt: float,
    *,
    demonym: bool = False,
    code: bool = False,
) -> Name:
    options.sort(key=score_of, reverse=True)
    by_country: dict[str, list[Option]] = {}
    for option in options:
        by_country.setdefault(option[1].place.country, []).append(option)
    prior = options[0][0]
    likely = [option for option in options[:5] if option[0] > prior - RIVAL_MARGIN]
    return Name(key, options, prior, likely, by_country, doubt, lower_case_doubt, demonym, code)


class Names:
    def __init__(self, gazetteer: Gazetteer, vocabulary: Vocabulary) -> None:
        self.gazetteer, self.vocabulary = gazetteer, vocabulary
        self.look_up = lru_cache(15_000)(self._look_up)

    def _look_up(self, key: str, capitals: bool = False) -> Found:
        """The name with this key, if any, and whether longer names open with it (see `Filed`)."""
        filings = self.gazetteer.filed_under(key)
        if not filings:
            return None, None
        opens = filings[0][0] if filings[0][0] <= OPENS else None
        if filings[-1][0] <= OPENS or (key in _NEVER_ALONE and not capitals):
            return None, opens
        return self._name(key, filings, capitals), opens

    def options(self, key: str) -> list[Option]:
        """Every place of that name, for a field that is known to hold one."""
        return [
            _option(self.gazetteer.entry(row), _PRIOR_SHIFT[filed])
            for filed, row in self.gazetteer.filed_under(key)
            if OPENS < filed < DEMONYM
        ]

    def _name(self, key: str, filings: list[Filing], capitals: bool) -> Name | None:
        """A demonym has no other meaning, and nor has a code in capitals."""
        reason = filings[-1][0]
        if reason == DEMONYM or (reason == CODE and capitals):
            options = self._weighed(key, [filing for filing in filings if filing[0] == reason])
            if reason == DEMONYM:
                return name_of(key, options, 5.0, 7.0, demonym=True)
            doubt = _code_doubt(key, self.vocabulary.usage(key), options)
            return name_of(key, options, doubt, doubt, code=True)
        plain = [filing for filing in filings if OPENS < filing[0] < CODE]
        if not plain or key in _NEVER_ALONE:
            return None
        return name_of(key, self._weighed(key, plain), *self._doubts(key))

    def _weighed(self, key: str, filings: list[Filing]) -> list[Option]:
        has_aliases = filings[-1][0] == ALIAS
        shifts = _PRIOR_SHIFT | {ALIAS: self._alias_shift(key)} if has_aliases else _PRIOR_SHIFT
        options = [_option(self.gazetteer.entry(row), shifts[filed]) for filed, row in filings]
        if len(options) == 1:
            return options
        if has_aliases:
            options = _owners_first(options, [filed for filed, _ in filings])
        return _towns_before_their_areas(options)

    def _alias_shift(self, key: str) -> float:
        """Other scripts have only aliases. "White House" is one of Casablanca's, but not in use."""
        if not key.isascii():
            return -0.4
        return -3.4 if self._is_plain_english(key) else _PRIOR_SHIFT[ALIAS]

    def _is_plain_english(self, key: str) -> bool:
        usages = map(self.vocabulary.usage, key.split())
        return all(u.lower_case > (2.8 if u.use is COMMON else 4.2) for u in usages)

    def _doubts(self, key: str) -> tuple[float, float]:
        """The doubt about a name with a capital, and without."""
        words = key.split()
        if _GRAMMAR.issuperset(words):
            return 7.0, 9.0
        if len(words) == 1:
            return _word_doubts(key, self.vocabulary.usage(key))
        if self._is_plain_english(key):
            return 4.6, 6.6
        return (4.8 if self.vocabulary.usage(words[0]).use is GIVEN_NAME else 3.2), 4.8


def _option(entry: Entry, shift: float) -> Option:
    prior = entry.fame + shift + 0.3 * (entry.place.country in _MUCH_POSTED_ABOUT)
    if prior > _HIGHEST_PRIOR:
        prior = _HIGHEST_PRIOR
    # An area in which the index knows no town is obscure.
    return prior - 0.5 * (entry.kind > TOWN and not entry.place.population), entry


def _word_doubts(key: str, usage: Usage) -> tuple[float, float]:
    if usage.use is COMMON:
        least = min(6.0, usage.lower_case + 2.8)
        doubt = max(least, usage.capitalised + 1.4, usage.lower_case + 0.7)
        lower_case = max(9.0, usage.lower_case + 4.5)
    else:
        doubt = max(_LEAST_DOUBT, usage.capitalised + _USE_DOUBT[usage.use])
        lower_case = max(doubt + 1.0, usage.lower_case + 2.2)
        lower_case += 2.8 * (usage.lower_case > max(3, usage.capitalised - 0.15))  # "turkey"
    # A famous place is a frequent word abroad because it is famous.
    abroad = usage.abroad - 1.2 * (usage.use is PLACE)
    doubt, lower_case = max(doubt, abroad + 1.2), max(lower_case, abroad + 2.5)
    short = _SHORTNESS_DOUBT.get(len(key), 0)
    if is_unspaced(key):  # Short names are the rule there, but they turn up inside other words.
        short = 2.0 if len(key) <= 3 else 0.5
    if usage.use is PLACE:
        short /= 2
    return doubt + short, lower_case + short


def _code_doubt(key: str, usage: Usage, options: list[Option]) -> float:
    """IN, OR and ME are states only after one of their towns; TX and LAX need no help."""
    prior, entry = max(options, key=lambda option: option[0])
    if entry.kind is PROVINCE:
        return prior + (2.5 if usage.lower_case > 4.6 or key in cues.INITIALS else -0.3)
    return prior + (1.0 if key in cues.INITIALS else -0.9)


def _owners_first(options: list[Option], reasons: list[int]) -> list[Option]:
    """Hartford was once Newtown, but in Connecticut that name now belongs to another town."""
    pairs = list(zip(options, reasons, strict=True))
    owned = {e.province for (_, e), filed in pairs if filed == OWN and e.kind is TOWN}
    return [
        (prior - 1.2 * (filed == ALIAS and e.kind is TOWN and e.province in owned), e)
        for (prior, e), filed in pairs
    ]


def _towns_before_their_areas(options: list[Option]) -> list[Option]:
    """Lagos alone is the city and not the state, though the state has more people."""
    areas = {e.row: n for n, (_, e) in enumerate(options) if TOWN < e.kind < COUNTRY}
    if not areas:
        return options
    for n, (prior, town) in enumerate(options):
        for row in town.district, town.province:
            if town.kind is TOWN and row in areas:
                area_prior, area = options[areas[row]]
                if town.place.population * 30 > area.place.population and prior > area_prior - 1.6:
                    prior = max(prior, area_prior - 0.2)
                    options[n], options[areas[row]] = (prior, town), (prior - 0.4, area)
    return options
