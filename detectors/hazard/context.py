"""What makes an attack graver than its toll alone."""

from typing import NamedTuple

import polars as pl

from detectors.hazard.capitals import in_capital


class Circumstance(NamedTuple):
    reason: str
    points: float  # Before any fit. One point is worth a doubling of the toll.
    holds: pl.Expr


def _mentions(column: str, *words: str) -> pl.Expr:
    return pl.col(column).str.contains_any(list(words), ascii_case_insensitive=True)


# Weightiest first, which is the order in which reasons are given.
CIRCUMSTANCES = {
    "catastrophic_damage": Circumstance("catastrophic damage", 1.5, pl.col("damage") == 1),
    "major_damage": Circumstance("major damage", 1.0, pl.col("damage") == 2),
    "unconventional_weapon": Circumstance(
        "chemical, biological, radiological or nuclear weapon",
        0.8,
        _mentions("weapon_type", "chemical", "biological", "radiological", "nuclear"),
    ),
    "suicide": Circumstance("suicide attack", 0.7, pl.col("suicide")),
    "capital": Circumstance("in a capital", 0.4, in_capital()),
    "state_target": Circumstance(
        "government or diplomatic target",
        0.3,
        _mentions("target_type", "government", "diplomatic"),
    ),
    "crowd_target": Circumstance(
        "school, religious or tourist target",
        0.3,
        _mentions("target_type", "education", "religious", "tourist"),
    ),
    "lifeline_target": Circumstance(
        "transport or utility target",
        0.3,
        _mentions("target_type", "airport", "transport", "maritime", "utilities", "water supply"),
    ),
    "extended": Circumstance("lasted more than a day", 0.3, pl.col("extended")),
    "coordinated": Circumstance("one of several coordinated attacks", 0.2, pl.col("multiple")),
}

# Less than the narrowest grade is wide, so that context lifts an event by one grade at most.
MOST_POINTS = 1.5


def circumstances() -> list[pl.Expr]:
    """A Boolean column for each circumstance, null where the record does not say."""
    return [circumstance.holds.alias(name) for name, circumstance in CIRCUMSTANCES.items()]
