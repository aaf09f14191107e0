"""Which column of each data set holds which field of an event. Every route uses this mapping."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from detectors.event_table import SCHEMA
from stream.readers.names import bare, match_columns
from stream.readers.times import Order


@dataclass(frozen=True, eq=False)
class Format:
    # By field. `date` stands for year, month and day; other extra names only feed `derived`.
    columns: Mapping[str, str]
    derived: Mapping[str, pl.Expr] = field(default_factory=dict)  # Text in, text out.
    usual_order: Order | None = None


GTD = Format(
    {
        "id": "eventid",
        "year": "iyear",
        "month": "imonth",
        "day": "iday",
        "region": "region_txt",
        "country": "country_txt",
        "province": "provstate",
        "group": "gname",
        "group2": "gname2",
        "group3": "gname3",
        "attack_type": "attacktype1_txt",
        "target_type": "targtype1_txt",
        "target_subtype": "targsubtype1_txt",
        "target_nationality": "natlty1_txt",
        "weapon_type": "weaptype1_txt",
        "weapon_subtype": "weapsubtype1_txt",
        "killed": "nkill",
        "attackers_killed": "nkillter",
        "us_killed": "nkillus",
        "wounded": "nwound",
        "attackers_wounded": "nwoundte",
        "damage": "propextent",
        "political_aim": "crit1",
        "coercive_aim": "crit2",
        "outside_war_law": "crit3",
    }
)

ACLED = Format(
    {
        "id": "event_id_cnty",
        "date": "event_date",
        "precision": "time_precision",
        "province": "admin1",
        "city": "location",
        "summary": "notes",
        "group": "actor1",
        "group2": "assoc_actor_1",
        "attack_type": "sub_event_type",
        "target_type": "civilian_targeting",
    },
    derived={
        "group2": pl.col("group2").str.extract("^([^;]*[^; ])"),
        "suicide": (pl.col("attack_type") == "Suicide bomb").cast(pl.String),
        "known_to": pl.when(pl.col("precision") == "3").then(pl.lit("month")),
    },
)

_VIOLENCE = {"1": "State-based conflict", "2": "Non-state conflict", "3": "One-sided violence"}

UCDP = Format(
    {
        "date": "date_start",
        "precision": "date_prec",
        "province": "adm_1",
        "city": "where_coordinates",
        "place_precision": "where_prec",
        "summary": "source_headline",
        "group": "side_a",
        "side_b": "side_b",
        "attack_type": "type_of_violence",
        "killed": "best",
    },
    derived={
        # Side A of a state-based conflict is always a government.
        "group": pl.when(pl.col("attack_type") == "1").then("side_b").otherwise("group"),
        "attack_type": pl.col("attack_type").replace(_VIOLENCE),
        # From precision 3 up, the name is of a district, a province or something wider.
        "city": pl.when(pl.col("place_precision").fill_null("1").is_in(["1", "2"])).then(
            pl.col("city").str.replace(" (city|town|village)$", "")
        ),
        "known_to": pl.col("precision").replace_strict({"4": "month", "5": "year"}, default=None),
    },
)

RAND = Format(
    {"group": "perpetrator", "weapon_type": "weapon", "wounded": "injuries"},
    usual_order="month first",
)

OWN = Format({})

# Any file may use an event's own field names, or these.
_COMMON = {
    "id": ("event_id",),
    "date": ("event_date", "datetime"),
    "lat": ("latitude",),
    "lon": ("longitude", "lng", "long"),
    "summary": ("description", "notes"),
    "province": ("state",),
    "city": ("town",),
    "group": ("perpetrator", "actor"),
    "attack_type": ("event_type",),
    "weapon_type": ("weapon",),
    "killed": ("fatalities", "deaths"),
    "wounded": ("injuries", "injured"),
}
FIELDS = (*SCHEMA, "date", "exercise", "version")
_FORMATS = (OWN, GTD, ACLED, UCDP, RAND)


def _spellings(format: Format) -> dict[str, list[str]]:
    spellings = {name: [name, *_COMMON.get(name, ())] for name in FIELDS}
    for name, column in format.columns.items():
        spellings[name] = [column, *spellings.get(name, ())]
    return spellings


COLUMN_NAMES = frozenset(
    bare(name) for format in _FORMATS for names in _spellings(format).values() for name in names
)


@functools.lru_cache(maxsize=64)
def event_columns(columns: tuple[str, ...]) -> tuple[Format, dict[str, str]]:
    """The format that these columns fit best, and the column that holds each field."""
    present = set(map(bare, columns))

    def fit(format: Format) -> int:
        shared = len(present.intersection(map(bare, format.columns.values())))
        # RAND's names are everyday words, so only all of them together vouch for its dates.
        return 0 if format is RAND and shared < len(RAND.columns) else shared

    format = max(_FORMATS, key=fit)
    found = match_columns(columns, _spellings(format))
    if {"year", "month", "day"} <= found.keys():
        found.pop("date", None)
    return format, found


def describes_events(columns: tuple[str, ...]) -> bool:
    """Posts have ids, dates and sometimes places too, so those do not settle it."""
    fields = event_columns(columns)[1].keys() - {"exercise", "version"}
    if "text" in map(bare, columns):
        return bool(fields & {"killed", "wounded", "attack_type", "weapon_type", "target_type"})
    return bool(fields - {"id"}) or (bool(fields) and len(columns) == 1)
