"""The paper's 14 indicators, as numbers."""

import polars as pl

from detectors.hazard.capitals import in_capital, plain_name
from detectors.hazard.grader import victims

# The United Nations' developed economies, in the spelling of `plain_name`, with former names.
_DEVELOPED = """
    australia austria belgium bulgaria canada croatia cyprus czechia czechrepublic denmark estonia
    finland france germany greece hungary iceland ireland italy japan latvia lithuania luxembourg
    malta netherlands newzealand norway poland portugal romania slovakia slovakrepublic slovenia
    spain sweden switzerland unitedkingdom unitedstates unitedstatesofamerica westgermanyfrg
"""


def indicators(events: pl.DataFrame) -> pl.DataFrame:
    """A column for each indicator, under the paper's name; null where the record does not say."""
    return events.select(
        extended="extended",
        latitude="lat",
        longitude="lon",
        success="success",
        suicide="suicide",
        nkill=victims("killed"),
        # The GTD counts down to the worst damage, and leaves the field blank where there is none.
        propextent=(4 - pl.col("damage")).fill_null(0),
        nwound="wounded",
        country=1 + plain_name("country").is_in(_DEVELOPED.split()),
        region=_frequency("region"),
        city=_city_level(),
        attacktype=_frequency("attack_type"),
        targtype=_frequency("target_type"),
        weapontype=_frequency("weapon_type"),
    ).cast(pl.Float64)


def _frequency(column: str) -> pl.Expr:
    return pl.when(pl.col(column).is_not_null()).then(pl.len().over(column) / pl.len())


def _city_level() -> pl.Expr:
    # Records do not mark a provincial capital. A city that gives its province its name is one.
    names_its_province = plain_name("city") == plain_name("province")
    is_named = ~plain_name("city").is_in(["", "unknown"])
    return pl.when(in_capital()).then(3).when(names_its_province & is_named).then(2).otherwise(1)
