"""Match column names however they are spelled."""

import re
from collections.abc import Iterable, Mapping, Sequence

_PUNCTUATION = re.compile(r"[\W_]+")


def bare(name: str) -> str:
    """Created At, createdAt and created_at are one name."""
    return _PUNCTUATION.sub("", name).lower()


def match_columns(columns: Iterable[str], spellings: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """For each field, the column that has the earliest of its spellings."""
    present = {bare(column): column for column in reversed(list(columns))}
    found = {}
    for field, names in spellings.items():
        if name := next((name for name in map(bare, names) if name in present), None):
            found[field] = present[name]
    return found
