"""Tasks from the analyst's own tables: events with features and links, or relations."""

from dataclasses import replace

import numpy as np
import polars as pl

from batch.labels.features import encode
from batch.labels.network import Indices, Network
from batch.labels.task import Task, label_matrix, recorded
from detectors.errors import InputError

MOST_ROWS = 200_000
MOST_CELLS = 20_000_000
MOST_KINDS_OF_LINK = 10
MOST_RELATIONS_A_PAIR = 20


def event_task(table: pl.DataFrame) -> Task:
    """Every column but id and label is a feature."""
    _require(table, "events", "label")
    return _task(table, pl.col("label"))


def relation_task(table: pl.DataFrame, multi_label: bool = False) -> Task:
    """A row is a relation between its source and its target. Several labels are split at ; or |."""
    _require(table, "relations", "source", "target", "label")
    actors = _actors(table)
    labels = pl.col("label").str.replace_all(";", "|", literal=True).str.split("|")
    named = labels.list.eval(recorded(pl.element())).list.drop_nulls()
    task = _task(table.drop("source", "target"), named.list.unique(maintain_order=True))
    multi_label = multi_label or task.given.height > table.height
    return replace(task, network=replace(task.network, actors=actors, multi_label=multi_label))


def with_links(task: Task, table: pl.DataFrame) -> tuple[Task, int]:
    """Link the events by source, target and kind. Also count the links that name no event."""
    _require(table, "links", "source", "target")
    kind = pl.col("kind") if "kind" in table.columns else pl.lit(None, pl.String)
    nodes = pl.int_range(len(task.ids), eager=True)
    links = table.select(
        pl.col("source", "target").replace_strict(task.ids, nodes, default=None),
        kind=kind.fill_null("loc").str.to_lowercase().str.replace("^loc[ _-]?org$", "loc+org"),
    ).drop_nulls()
    if table.height and links.is_empty():
        raise InputError("No link joins two of the events: source and target must be their ids.")
    if links["kind"].n_unique() > MOST_KINDS_OF_LINK:
        raise InputError(f"The links are of more than {MOST_KINDS_OF_LINK} kinds, the limit.")
    # Two attacks in the same place by the same organisation are in the same place.
    links = pl.concat([links, links.filter(kind="loc+org").with_columns(kind=pl.lit("loc"))])
    pairs = {name: _pairs(links.filter(kind=name)) for name in sorted(links["kind"].unique())}
    is_event = pl.col("source", "target").is_in(task.given["id"].implode())
    strays = table.height - table.filter(pl.all_horizontal(is_event)).height
    return replace(task, network=replace(task.network, links=pairs)), strays


def _task(table: pl.DataFrame, labels: pl.Expr) -> Task:
    if table.height > MOST_ROWS or table.height * table.width > MOST_CELLS:
        raise InputError(
            f"The limit is {MOST_ROWS:,} rows and {MOST_CELLS:,} cells; split the file."
        )
    ids = _ids(table)
    given = table.select(ids, labels)
    if given["label"].dtype == pl.List:
        given = given.explode("label")
    given = given.with_columns(recorded(pl.col("label")))
    classes, matrix = label_matrix(given, ids)
    features = encode(_without_row_numbers(table).drop("id", "label", strict=False), table.height)
    return Task(given, ids, classes, Network(features, matrix))


def _without_row_numbers(table: pl.DataFrame) -> pl.DataFrame:
    """pandas and R write row numbers first. In a file sorted by label, they would give it away."""
    first = table.to_series()
    counts_up = first.cast(pl.Int64, strict=False).diff().slice(1).eq_missing(1).all()
    return table.drop(first.name) if counts_up else table


def _require(table: pl.DataFrame, what: str, *columns: str) -> None:
    if missing := [name for name in columns if name not in table.columns]:
        raise InputError(
            f"The {what} need the columns {', '.join(columns)}, and lack {', '.join(missing)}."
        )


def _ids(table: pl.DataFrame) -> pl.Series:
    """Without an id column, rows are numbered from 1."""
    if "id" not in table.columns:
        return pl.int_range(1, table.height + 1, eager=True).cast(pl.String).alias("id")
    _refuse_any(table["id"].is_null(), "has no id")
    _refuse_any(~table["id"].is_first_distinct(), "repeats an earlier row's id")
    return table["id"]


def _actors(table: pl.DataFrame) -> Indices:
    source, target = table["source"].str.to_lowercase(), table["target"].str.to_lowercase()
    _refuse_any(source.is_null() | target.is_null(), "lacks a source or a target")
    _refuse_any(source == target, "has the same actor as source and target")
    codes = pl.concat([source, target]).rank("dense").to_numpy().astype(np.intp) - 1
    actors = codes.reshape(2, -1).T
    repeats = np.unique(np.sort(actors, axis=1), axis=0, return_counts=True)[1]
    if repeats.max(initial=0) > MOST_RELATIONS_A_PAIR:
        raise InputError(
            f"One pair of actors has {repeats.max():,} rows, and the limit is "
            f"{MOST_RELATIONS_A_PAIR}. Give a row to each relation, not to each contact."
        )
    return actors


def _refuse_any(faulty: pl.Series, fault: str) -> None:
    if faulty.any():
        raise InputError(f"Row {faulty.arg_true()[0] + 1:,} below the header {fault}.")


def _pairs(links: pl.DataFrame) -> Indices:
    """Each pair once, whichever way round and however often it was listed."""
    ends = np.sort(links.select("source", "target").to_numpy().astype(np.intp), axis=1)
    return np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0)
