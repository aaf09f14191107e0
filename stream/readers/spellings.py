"""One spelling for each name in a table, so that a slip does not split a group in two."""

import polars as pl

# Not cities or provinces: different places do differ by no more than this.
_NAMES = (
    *("region", "country", "group", "group2", "group3", "attack_type", "target_type"),
    *("target_subtype", "target_nationality", "weapon_type", "weapon_subtype"),
)


def with_one_spelling(events: pl.DataFrame) -> pl.DataFrame:
    """Names that differ only in case, spacing or typography take their commonest form."""
    return events.with_columns(_unified(events[name]) for name in _NAMES)


def _unified(column: pl.Series) -> pl.Series:
    name = pl.col("name")
    folded = name.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s.'‘’`\-–—]+", " ")
    counts = column.alias("name").drop_nulls().value_counts()
    slips = (
        counts.sort("count", "name", descending=[True, False])
        .with_columns(usual=name.first().over(folded.str.strip_chars()))
        .filter(name != pl.col("usual"))
    )
    return column.replace(slips["name"], slips["usual"]) if len(slips) else column
