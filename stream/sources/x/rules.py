"""The lexicon as X's rules. Each is short enough to serve as a search query too."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from detectors.classify.lexicon import Keyword, read_lexicon
from detectors.errors import InputError
from stream.sources.settings import XSettings

LONGEST_QUERY = 512
MOST_RULES = 1_000

# X matches whole words and has no wildcard, so a stem is spelled out with its usual endings.
# Forms that are not words match nothing, and so cost nothing.
_ENDINGS = {
    "en": "s ed ing er ers",
    "de": "e en er t te ten ung",
    "es": "s o a os as es ado ados ada adas aron ó ión",
    "fr": "s e es é és ée ées ent ion",
    "it": "o a i e ato ati ata",
    "pt": "s o a os as ado ados ada ou ão",
    "ru": "а ы и е у о ом ов ам ли ий ие ой ая",
    "tr": "ı i u ü a e da de lar ler dı di",
}
# English stems that end like this take other endings.
_ENGLISH_ENDINGS = {
    "at": "e es ed ing ion ions",
    "us": "e es ed ing",
    "sabotage": "s d",
    "massacre": "s d",
    "explo": "de des ded sion sions",
    "casualt": "y ies",
    "militar": "y ies",
    "terror": "ism",
    "jihadi": "s st sts",
    "nap": "s ped ping pings",
    "duct": "s ed ing ion ions",
    "bombard": "s ed ing ment",
    "son": "ist ists",
    "sh": "es ed ing",
    **dict.fromkeys(("e", "a", "er", "or", "ing", "ion", "nt", "st"), "s"),
}


def build_rules(settings: XSettings, lexicon: Path | None) -> list[str]:
    keywords = [keyword for keyword in read_lexicon(lexicon).values() if keyword.opens_gate]
    concepts = {concept.upper() for concept in settings.concepts}
    _check("concepts", concepts, {keyword.concept for keyword in keywords})
    _check("languages", settings.languages, {code for k in keywords for code in k.languages})
    terms = {
        term
        for keyword in keywords
        for language in set(keyword.languages).intersection(settings.languages)
        if not concepts or keyword.concept in concepts
        for term in _terms(keyword, language)
    }
    # In brackets, so that an OR in it cannot widen the rule, which would cost money.
    also = f" ({settings.also})" if " OR " in settings.also else f" {settings.also}".rstrip()
    rules = [f"({group}){also}" for group in _groups(sorted(terms), LONGEST_QUERY - len(also) - 2)]
    if not 0 < len(rules) <= MOST_RULES:
        raise InputError(
            f"The settings under sources.x give {len(rules):,} rules; X takes 1 to {MOST_RULES:,}. "
            "Change `languages`, `concepts` or `also`."
        )
    return rules


def _check(setting: str, given: Iterable[str], known: set[str]) -> None:
    if unknown := set(given) - known:
        raise InputError(
            f"sources.x.{setting}: the lexicon has no {min(unknown).lower()!r}. "
            f"It has {', '.join(sorted(known)).lower()}."
        )


def _terms(keyword: Keyword, language: str) -> Iterator[str]:
    words = " ".join(keyword.written.lower().replace('"', " ").split())
    stem = words.removesuffix("*")
    for ending in ("", *(_endings(stem, language) if stem != words else ())):
        term = stem + ending
        yield term if term.isalpha() else f'"{term}"'


def _endings(stem: str, language: str) -> list[str]:
    special = _ENGLISH_ENDINGS if language == "en" else {}
    fitting = (endings for tail, endings in special.items() if stem.endswith(tail))
    return next(fitting, _ENDINGS.get(language, "")).split()


def _groups(terms: Iterable[str], longest: int) -> Iterator[str]:
    group = ""
    for term in terms:
        if group and len(f"{group} OR {term}") > longest:
            yield group
            group = ""
        group = f"{group} OR {term}" if group else term
    if group:
        yield group
