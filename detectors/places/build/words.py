"""Measure how ordinary each word is, for words.zip."""

import gzip
import json
from collections import defaultdict
from math import log, log10
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from wordfreq import get_frequency_dict

from detectors.places.build.draft import Draft
from detectors.places.build.index import MAJOR, keys_of
from detectors.places.build.inputs import geonames, package_file
from detectors.places.gazetteer import Filed, Kind
from detectors.places.spelling import fold
from detectors.places.tables import pack, write_columns
from detectors.places.vocabulary import Usage, Use

LANGUAGES = "ar fr es tr ru uk de pt it nl id fil".split()  # noqa: SIM905
RAREST_ENGLISH = 2.0
RAREST_ABROAD = 3.3
HOME_ADVANTAGE = 1.3  # A language names its own countries' places about twenty times as often.

# spaCy's Brown clusters group words by the company they keep. These are the low bits of the
# branches that hold Boston and Nigeria, Michael and Sarah, Smith and Jackson.
_BRANCHES = [(0xFF, 166, Use.PLACE), (0xFF, 246, Use.GIVEN_NAME), (0x3F, 22, Use.SURNAME)]


def _spacy(name: str) -> Any:
    path = package_file("spacy_lookups_data", f"data/en_lexeme_{name}.json.gz")
    return json.loads(gzip.decompress(path.read_bytes()))


def _english() -> dict[str, Usage]:
    clusters = _spacy("cluster")
    zipfs = {word: 9 + chance / log(10) for word, chance in _spacy("prob").items()}
    usages: dict[str, Usage] = {}
    for word, zipf in zipfs.items():
        if zipf < RAREST_ENGLISH or not word.isalpha() or fold(word) in usages:
            continue
        title = word.capitalize()
        capitalised = max(zipfs.get(title, 0), zipfs.get(word.upper(), 0))
        lower_case = zipfs.get(word.lower(), 0)
        cluster = clusters.get(title, 0)
        use = next((use for mask, bits, use in _BRANCHES if cluster & mask == bits), Use.OTHER)
        if lower_case > capitalised + (0.3 if use else -0.1):
            use = Use.COMMON
        usages[fold(word)] = Usage(use, capitalised, lower_case)
    return usages


def _home_languages(drafts: list[Draft]) -> dict[str, set[str]]:
    """For each well-known name, the languages spoken where it is."""
    spoken = {
        code: {tag.split("-")[0] for tag in country["languages"].split(",")}
        for code, country in geonames("countries").items()
    }
    languages: dict[str, set[str]] = defaultdict(set)
    for draft in drafts:
        if draft.fame >= MAJOR and draft.kind in (Kind.TOWN, Kind.COUNTRY):
            for key, filed in keys_of(draft).items():
                if filed <= Filed.OWN or not key.isascii():
                    languages[key] |= spoken.get(draft.country, set())
    return languages


def _abroad(drafts: list[Draft]) -> dict[str, float]:
    home = _home_languages(drafts)
    zipfs: dict[str, float] = {}
    for language in LANGUAGES:
        for word, frequency in get_frequency_dict(language, "small").items():
            if (zipf := 9 + log10(frequency)) >= RAREST_ABROAD and word.isalpha():
                key = fold(word)
                zipf -= HOME_ADVANTAGE * (language in home.get(key, ()))
                zipfs[key] = max(zipf, zipfs.get(key, 0))
    return zipfs


def write_words(path: Path, drafts: list[Draft]) -> None:
    usages = _english()
    for word, zipf in _abroad(drafts).items():
        usages[word] = replace(usages.get(word, Usage()), abroad=zipf)
    write_columns(path, pack("words", ((word, usage.packed()) for word, usage in usages.items())))
