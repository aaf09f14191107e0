"""Turn the cells of a table into a sparse matrix: numbers, categories and words."""

import polars as pl
from scipy import sparse

MOST_TERMS = 20_000
# A cell with more words than this is prose, and each word counts. Otherwise it is a category.
LONGEST_CATEGORY = 4
# Prose has dozens of words, which must not drown out the row's few categories.
WEIGHT_OF_A_WORD = 0.5


def encode(table: pl.DataFrame, rows: int) -> sparse.csr_array:
    """A row for each of the table's rows. A blank cell says nothing."""
    if not table.width:
        return sparse.csr_array((rows, 0))
    cells = (
        table.cast(pl.String)
        .unpivot(variable_name="name", value_name="text")
        .with_columns(row=pl.int_range(pl.len()) % rows)
        .drop_nulls()
        .with_columns(
            value=pl.col("text").str.replace(",", ".", literal=True).cast(float, strict=False)
        )
    )
    is_number = pl.col("value").is_finite().fill_null(False)
    entries = pl.concat([_numbers(cells.filter(is_number)), _terms(cells.filter(~is_number))])
    columns = entries["name"].rank("dense").cast(pl.Int64).to_numpy() - 1
    places = (entries["row"].to_numpy(), columns)
    shape = (rows, columns.max(initial=-1) + 1)
    return sparse.csr_array((entries["value"].to_numpy(), places), shape=shape)


def _numbers(cells: pl.DataFrame) -> pl.DataFrame:
    """Flags stay 0 and 1. Other numbers are standardised, after their long tails are pulled in."""
    value = pl.col("value")
    is_flag = ((value == 0) | (value == 1)).all()
    flags = cells.group_by("name").agg(is_flag).filter("value")["name"].implode()
    tamed = value.arcsinh()
    # Centring on the median keeps a column that is mostly zeros sparse.
    standard = ((tamed - tamed.median()) / tamed.std()).over("name")
    measures = cells.filter(~pl.col("name").is_in(flags)).with_columns(standard)
    numbers = pl.concat([cells.filter(pl.col("name").is_in(flags)), measures])
    return numbers.filter(value.is_finite() & (value != 0)).select("row", "name", "value")


def _terms(cells: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text").str.to_lowercase()
    categories = cells.select("row", "name", term=text, value=1.0)
    words = (
        cells.filter(pl.col("text").str.count_matches(r"\S+") > LONGEST_CATEGORY)
        .select("row", "name", term=text.str.extract_all(r"\p{L}{3,}"), value=WEIGHT_OF_A_WORD)
        .explode("term")
        .drop_nulls()
        .unique()
    )
    terms = pl.concat([categories, words]).select(
        "row", pl.concat_str("name", "term", separator="\n"), "value"
    )
    # A term that occurs once, such as a name or a reference, can teach nothing.
    shared = terms.group_by("name").len().filter(pl.col("len") > 1)
    return terms.join(shared.top_k(MOST_TERMS, by=["len", "name"]), on="name", how="semi")
