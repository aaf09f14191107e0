"""Tell from a record's names whether it happened in a capital or seat of government."""

import csv
from importlib.resources import files

import polars as pl


def plain_name(column: str) -> pl.Expr:
    """Letters only, in lower case and without accents, so that Sana'a matches Sanaa."""
    return pl.col(column).str.normalize("NFKD").str.to_lowercase().str.replace_all("[^a-z]+", "")


def in_capital() -> pl.Expr:
    """Null where the country or the city is not given."""
    return _place().is_in(_capitals().implode())


def _place() -> pl.Expr:
    return pl.concat_str(plain_name("country"), plain_name("city"), separator="/")


def _capitals() -> pl.Series:
    lines = files(__package__).joinpath("capitals.csv").read_text("utf-8").splitlines()
    pairs = [
        (country, city)
        for row in csv.DictReader(lines)
        for country in row["country"].split("|")
        for city in row["capital"].split("|")
    ]
    return pl.DataFrame(pairs, ["country", "city"], orient="row").select(_place()).to_series()
