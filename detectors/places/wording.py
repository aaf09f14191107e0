"""Read the words around a name: is it a place here, of what kind, and did it happen there?"""

from detectors.places import cues
from detectors.places.gazetteer import COUNTRY, DISTRICT, PROVINCE, TOWN, Kind
from detectors.places.offsets import UNITS, Offset, offset_ending
from detectors.places.spotting import APOSTROPHES, Span
from detectors.places.vocabulary import COMMON, GIVEN_NAME, OTHER, SURNAME
from detectors.places.words import NOTHING, Passage, Word

# How much each wording says that the place is the scene.
STATED = 0.9  # "in Paris", "Paris attack"
IMPLIED = 0.7  # "attack on Paris", "Paris cafe", "Kano state"
BARE = 0.5  # "Paris", "pray for Paris"
ASIDE = 0.3  # "Paris police", a dateline
ELSEWHERE = 0.1  # "from Paris", "Paris-based", "French"

_TOUCHING = frozenset((" ", "", "-", " #", "#", "_", "  ", "\u00a0")) | APOSTROPHES
_CHAINING = frozenset((", ", ",", " ", ", #", " #", "., ", " (", "/", ",  ", "، ", " , ", ""))
_LEADING_IN = cues.THE | cues.COMPASS | cues.OF | cues.KIND_WORDS | {"al"}
_NO_PART_OF_A_NAME = _LEADING_IN | cues.PREPOSITIONS | cues.SYMPATHY
_OF_A_BODY = cues.OF | cues.PROVINCE_WORDS
_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(cues.AREA_WORDS),
    **dict.fromkeys(cues.TOWN_WORDS, TOWN),
    **dict.fromkeys(cues.DISTRICT_WORDS, DISTRICT),
    **dict.fromkeys(cues.PROVINCE_WORDS, PROVINCE),
}
# The evidence that the next word gives, and what it says of the scene.
_FOLLOWERS = {
    **dict.fromkeys(cues.VENUES, (0.3, IMPLIED)),
    **dict.fromkeys(cues.AUTHORITIES, (0.7, ASIDE)),
    **dict.fromkeys(cues.NOT_THERE, (0.0, ELSEWHERE)),
    **dict.fromkeys(cues.HAPPENINGS, (0.9, STATED)),
    **dict.fromkeys(cues.ATTACKS, (1.2, STATED)),
}
_TURKISH_ENDINGS = {
    **dict.fromkeys(cues.TURKISH_AT, (1.3, STATED)),
    **dict.fromkeys(cues.TURKISH_FROM, (0.8, ELSEWHERE)),
}
_MOST_SUPPORT = 2.3  # What other places can add to a name...
_MOST_SUPPORT_IN_A_CHAIN = 4.5  # ...and in an address, such as "Bend, OR".


def read_wording(passage: Passage, spans: list[Span]) -> list[Span]:
    """Weigh each span's wording, and drop those that cannot be places."""
    kept: list[Span] = []
    end = -9  # The last word of the span before, with its kind word.
    for span in spans:
        if span.first <= end:
            continue
        span.scene = BARE
        if span.first == end + 1 and (gap := passage.gaps[span.first]) in _CHAINING:
            span.after_comma = "," in gap or "،" in gap
            span.chained = span.after_comma or not span.repeats(kept[-1])
        _read_before(passage, span)
        reach = _read_after(passage, span)
        if _is_worth_keeping(passage, span):
            joined = span.first == end + 2 and passage.words[end + 1].key in cues.AND
            if (span.after_comma or joined) and span.scene >= BARE:
                span.scene = kept[-1].scene  # One preposition serves the whole address or list.
            kept.append(span)
            end = reach
    return kept


def _is_worth_keeping(passage: Passage, span: Span) -> bool:
    """Set the name's doubt against the wording, and see whether context could yet save it."""
    name, span.wording = span.name, span.evidence
    if name is None:
        listed = span.after_comma or passage.gaps[span.last + 1] == ", "
        return span.introduced or (listed and span.evidence >= 0)
    if not (passage.words[span.first].lower_case and passage.words[span.last].lower_case):
        span.evidence -= name.doubt
    elif span.first in passage.tagged:
        span.evidence -= (name.doubt + name.lower_case_doubt) / 2
    else:
        span.evidence -= name.lower_case_doubt
    if passage.tagged and passage.gaps[span.first][-1:] == "#":
        # People tag places, and seldom a bare surname.
        span.evidence += 0.5 * (span.last + 1 not in passage.tagged)
    if name.demonym:
        span.scene = _demonym_scene(passage, span)
    belief = span.evidence + name.prior
    if belief > -_MOST_SUPPORT:
        return True
    in_a_chain = span.chained or "," in passage.gaps[span.last + 1]
    return in_a_chain and belief > -_MOST_SUPPORT_IN_A_CHAIN


def _demonym_scene(passage: Passage, span: Span) -> float:
    """A Nigerian village is in Nigeria. French police may be anywhere."""
    after = passage.words[span.last + 1].key
    if (span.introduced and span.kind is not None) or after in cues.KIND_WORDS:
        span.kind = None  # The kind word is about some other place.
        return IMPLIED
    return ASIDE if after in cues.VENUES else ELSEWHERE


def _before(passage: Passage, n: int) -> Word:
    """The word before word n, unless punctuation parts them."""
    return passage.words[n - 1] if passage.gaps[n] in _TOUCHING else NOTHING


def _read_before(passage: Passage, span: Span) -> None:
    n = span.first
    word, locative = _before(passage, n), passage.words[n].locative
    if word is NOTHING and not locative:
        if passage.gaps[n] == ". " and _follows_title(passage, span):
            span.evidence -= 2.0
    elif not (word.capital and _is_part_of_longer_name(passage, span, word)):
        if word.key in _LEADING_IN:
            n, locative = _walk_back(passage, span)
            word = _before(passage, n)
        _read_preposition(passage, span, n, word, locative)


def _walk_back(passage: Passage, span: Span) -> tuple[int, bool]:
    """Pass over "the northern town of". Say where that starts, and whether it means "in"."""
    n, locative = span.first, passage.words[span.first].locative
    while (word := _before(passage, n)).key in _LEADING_IN and span.first - n < 6:
        if word.key in _KINDS and (n < span.first or not word.key.isascii()):
            if not (word.capital and _before(passage, n - 1).capital):  # Islamic State of ...
                span.kind, span.introduced = _KINDS[word.key], True
                span.scene, locative = IMPLIED, locative or word.locative
        elif word.key in cues.COMPASS:
            locative = True
        n -= 1
    span.evidence += 1.2 * span.introduced
    return n, locative


def _read_preposition(passage: Passage, span: Span, n: int, word: Word, locative: bool) -> None:
    earlier = passage.words[n - 2]
    direct = n == span.first or passage.words[span.first - 1].key not in cues.THE
    if n < span.first and (offset := _offset(passage, span, n)):
        span.evidence += 1.3
        span.scene, span.offset, span.introduced = IMPLIED, offset, True
    elif word.key in cues.FROM:
        span.evidence += 0.6
        span.scene = IMPLIED if earlier.key in UNITS else ELSEWHERE
    elif earlier.key in cues.BRANCHED_GROUPS or word.key in cues.RECALLING:
        span.scene = ELSEWHERE
    elif locative or (word.key in cues.AT and (direct or passage.words[span.first].capital)):
        span.evidence += 1.3 if direct else 0.4
        span.scene = STATED
        span.introduced |= direct
    elif word.key in cues.ON or word.key in cues.HAPPENINGS:
        span.evidence += 0.3
        span.scene = IMPLIED
    elif word.key in cues.SYMPATHY or earlier.key in cues.SYMPATHY:
        span.evidence += 1.2
    elif n < span.first and word.capital and passage.words[n].key in _OF_A_BODY:
        span.scene = ASIDE  # The Armed Forces of Ukraine.


def _offset(passage: Passage, span: Span, n: int) -> Offset | None:
    start = max(0, n - 6)
    for word in passage.words[start:n]:
        if word.key in UNITS or word.key[-2:] == "km":
            return offset_ending("".join(passage.parts[2 * start : 2 * span.first + 1]))
    return None


def _follows_title(passage: Passage, span: Span) -> bool:
    before = passage.words[span.first - 1]
    return before.capital and before.key in cues.TITLES


def _is_part_of_longer_name(passage: Passage, span: Span, word: Word) -> bool:
    """Michael Jackson, Mr. Wilson, Boko Haram: take evidence away, and say whether any was."""
    if word.key in _NO_PART_OF_A_NAME:
        return False
    if word.key in cues.TITLES:
        span.evidence -= 2.0
    elif word.use is GIVEN_NAME:
        span.evidence -= 2.5
    elif span.chained and passage.words[span.first].use is SURNAME:
        span.evidence -= 1.5
    elif span.chained or word.key in cues.HAPPENINGS:
        return False
    else:
        span.evidence -= 0.5 if word.use is COMMON or word.capitals else 1.0
    return True


def _read_after(passage: Passage, span: Span) -> int:
    """Weigh the word after the span, and give the last word that belongs with it."""
    n = span.last + 1
    gap, word = passage.gaps[n], passage.words[n]
    tail = passage.words[span.last].key
    if span.last > span.first and tail in _KINDS:
        _call_it(span, tail)
    if gap in APOSTROPHES and word.key in _TURKISH_ENDINGS:
        evidence, span.scene = _TURKISH_ENDINGS[word.key]
        # Only proper names take the apostrophe, so Van'da is not about a van.
        span.evidence += evidence + (max(0, span.name.doubt - 6) if span.name else 0)
        span.introduced = True
        return n
    if gap not in _TOUCHING or not word.key:
        if span.first < 3 and _is_dateline(passage, span):
            span.scene = ASIDE
        return span.last
    if word.key in _KINDS:
        _call_it(span, word.key)
        return n
    _read_follower(passage, span, word)
    return span.last


def _call_it(span: Span, kind_word: str) -> None:
    span.kind, span.introduced = _KINDS[kind_word], True
    span.evidence += 1.5
    if span.scene == BARE:
        span.scene = IMPLIED
    elif span.scene == ELSEWHERE:  # People are "abducted from Chibok town", and write "from Leeds".
        span.scene = BARE


def _read_follower(passage: Passage, span: Span, word: Word) -> None:
    if word.key in _FOLLOWERS:
        evidence, scene = _FOLLOWERS[word.key]
        span.evidence += evidence + 0.6 * (scene == STATED and span.last in passage.tagged)
        if scene == STATED and span.name and span.name.likely[0][1].kind is COUNTRY:
            scene = BARE  # In "Russia attacks" the country may be the attacker.
        if span.scene != STATED or (scene == ELSEWHERE and word.key in cues.MISSIONS):
            span.scene = scene
    elif span.name and span.name.code and word.key.isdigit() and len(word.key) < 5:
        span.evidence -= 3  # AK-47; a postal code is longer.
    elif word.capital:
        _read_capitalised_follower(passage, span, word)


def _read_capitalised_follower(passage: Passage, span: Span, word: Word) -> None:
    """The span may be only the start of some other name."""
    if word.key in cues.OUTLETS and span.scene != STATED:
        span.evidence -= 9
    elif word.key in cues.STREETS:
        span.evidence -= 3
    elif word.key in cues.FEATURES:  # Hudson Bay and Victoria Falls are far from their namesakes.
        span.evidence -= 1
        span.scene = min(span.scene, ASIDE)
    elif word.use in (SURNAME, GIVEN_NAME) or (word.use is OTHER and not word.capitals):
        is_given_name = passage.words[span.last].use is GIVEN_NAME
        span.evidence -= 2.5 if is_given_name else 1.5
    elif word.use is COMMON and not word.capitals and word.key not in cues.PREPOSITIONS:
        span.evidence -= 0.4


def _is_dateline(passage: Passage, span: Span) -> bool:
    """LONDON (Reuters) - ... says where the reporter sits."""
    gap = passage.gaps[span.last + 1]
    if "(" in gap:
        return passage.words[span.last + 1].key in cues.AGENCIES
    return passage.words[span.first].capitals and gap.strip() in ("-", "--", "–", "—")
