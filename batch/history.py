"""What the analyses agree on when they read the event history."""

import polars as pl

# What data sets write where no group is known. Ranking or forecasting these would put
# "Unknown", which is behind half of all recorded attacks, at the top of every list.
NOBODY = frozenset(
    {
        "",
        "-",
        "?",
        "individual",
        "individuals",
        "n/a",
        "none",
        "unaffiliated individual",
        "unaffiliated individual(s)",
        "unaffiliated individuals",
        "unclaimed",
        "unidentified",
        "unknown",
        "unknown group",
    }
)

# The GTD and RAND file known but uncatalogued perpetrators under this one name. Their attacks
# are analysed together, as recorded, but no alert speaks of them as a group.
CATCH_ALL = "Other"


def known_group(column: str) -> pl.Expr:
    """True where the column names a group; false, never null, where it names nobody."""
    name = pl.col(column).fill_null("").str.strip_chars().str.to_lowercase()
    # ACLED writes "Unidentified Armed Group (Mali)", with one such name a country.
    return ~(name.is_in(sorted(NOBODY)) | name.str.starts_with("unidentified "))
