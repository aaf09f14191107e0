"""Turn the gathered places into the columns and keys of places.zip."""

import re
from array import array
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from detectors.places.affixes import is_unspaced
from detectors.places.build.draft import Draft
from detectors.places.cues import without_kind_words
from detectors.places.gazetteer import DEGREE, ROW_BITS, Filed, Kind
from detectors.places.spelling import key_of, skeleton, without_articles
from detectors.places.tables import pack, write_columns

MAJOR = 4.7  # The fame of a town of 50,000, from which a name is known in lower case and in tags.
_MAIN_SCRIPTS = re.compile("[a-z0-9 \u0370-\u06ff]+")  # Latin, Greek, Cyrillic, Hebrew, Arabic.
_APOSTROPHES = re.compile("['’‘`]")
_BRACKETS = re.compile(r"\s*[(\[].*")
_MOST_WORDS = 6


def keys_of(draft: Draft) -> dict[str, Filed]:
    """Every key that leads to a place, each with its strongest reason."""
    keys: dict[str, Filed] = {}
    for name, filed in [(draft.name, Filed.OWN), *draft.names]:
        for key in _spellings(draft, _BRACKETS.sub("", name)):
            if filed is Filed.ALIAS and name.isupper() and "." not in name:
                continue  # Some code, of which nothing says that anybody uses it.
            keys[key] = min(filed, keys.get(key, filed))
    if draft.fame >= MAJOR:
        for key, filed in list(keys.items()):
            if filed <= Filed.OWN and len(key) > 5:
                keys.setdefault(key.replace(" ", ""), Filed.ALIAS)
    return keys


def _spellings(draft: Draft, name: str) -> set[str]:
    keys = {key_of(name), key_of(_APOSTROPHES.sub("", name))}
    if draft.kind in (Kind.DISTRICT, Kind.PROVINCE):
        keys |= set(map(without_kind_words, keys))
    keys |= {bare for key in keys if len(bare := without_articles(key)) > 3}
    return {
        key
        for key in keys
        if len(key) > 1
        and not key.isdigit()
        and key.count(" ") < _MOST_WORDS
        and (draft.fame >= MAJOR or _MAIN_SCRIPTS.fullmatch(key))
    }


def _filings(row: int, draft: Draft, keys: dict[str, Filed]) -> Iterator[tuple[str, int]]:
    for key, filed in keys.items():
        yield key, filed << ROW_BITS | row
        well_known = draft.fame >= MAJOR and (filed is not Filed.ALIAS or not key.isascii())
        opens = Filed.OPENS_MAJOR if well_known else Filed.OPENS
        words = key.split()
        for count in range(1, len(words)):
            yield " ".join(words[:count]), opens << ROW_BITS


def _sounds(row: int, draft: Draft, keys: dict[str, Filed]) -> Iterator[tuple[str, int]]:
    if Kind.TOWN <= draft.kind <= Kind.PROVINCE:
        for key, filed in keys.items():
            if key.isascii() and len(key) > 3 and filed <= Filed.ALIAS:
                yield draft.country + skeleton(key), row


def _unspaced_names(drafts: list[Draft]) -> list[str]:
    names = {name for draft in drafts if draft.fame >= MAJOR + 0.5 for name, _ in draft.names}
    return sorted(name for name in names if is_unspaced(name) and " " not in name and len(name) > 1)


def write_index(path: Path, drafts: list[Draft]) -> None:
    keyed = [(row, draft, keys_of(draft)) for row, draft in enumerate(drafts, 1)]
    rows: dict[Draft | None, int] = {draft: row for row, draft, _ in keyed}
    drafts = [Draft("", Kind.WORLD_REGION, ""), *drafts]  # Row 0 stands for "none".
    labels = [_BRACKETS.sub("", draft.name).encode() for draft in drafts]
    columns = {
        **pack("keys", (pair for entry in keyed for pair in _filings(*entry))),
        **pack("sounds", (pair for entry in keyed for pair in _sounds(*entry))),
        **pack("iso_codes", ((code, row) for row, draft, _ in keyed for code in draft.iso_codes)),
        "unspaced": array("B", " ".join(_unspaced_names(drafts)).encode()),
        "labels": array("B", b"".join(labels)),
        "label_end": array("I", accumulate(map(len, labels))),
        "kind": array("B", (d.kind for d in drafts)),
        "precision": array("B", (min(d.borrowed_from or d.kind, Kind.COUNTRY) for d in drafts)),
        "country": array("H", (int.from_bytes(d.country.encode()) for d in drafts)),
        "province": array("I", (rows.get(d.province, 0) for d in drafts)),
        "district": array("I", (rows.get(d.district, 0) for d in drafts)),
        "lat": array("i", (round(d.lat * DEGREE) for d in drafts)),
        "lon": array("i", (round(d.lon * DEGREE) for d in drafts)),
        "geonameid": array("I", (d.geonameid for d in drafts)),
        "population": array("I", (d.population for d in drafts)),
    }
    write_columns(path, columns)
