"""`tocsin forecast` and `tocsin evaluate forecast`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from detectors.errors import InputError
from tocsin.app import Encoding, Plot, app, evaluate
from tocsin.output import on_terminal, tell, write_table

if TYPE_CHECKING:
    from batch.forecast.series import History


class Method(StrEnum):
    default = "default"
    paper = "paper"


Events = Annotated[
    Path | None, typer.Argument(metavar="EVENTS", help="Events; - is standard input.")
]
TieFile = Annotated[
    Path | None,
    typer.Option(help="Dated ties to build the networks from. EVENTS then gives the attacks."),
]
Group = Annotated[
    str | None, typer.Option(help="Only this group. With --ties: the group whose ties they are.")
]
Until = Annotated[str | None, typer.Option(help="Use nothing after this, as 2009 or 2009Q3.")]
Runs = Annotated[int, typer.Option(min=1, max=1000, help="Runs of each wavelet neural network.")]


@app.command()
def forecast(
    events: Events = None,
    ties: TieFile = None,
    group: Group = None,
    method: Annotated[Method, typer.Option(help="Calibrated, or as published.")] = Method.default,
    measures: Annotated[
        bool, typer.Option("--measures", help="List the network measures' forecasts, not the risk.")
    ] = False,
    until: Until = None,
    runs: Runs = 100,
    plot: Plot = None,
    encoding: Encoding = None,
) -> None:
    """Forecast each active group's risk of an attack in each of the next four quarters."""
    from batch.forecast import methods

    history = _history(events, ties, group, until, encoding)
    rows = history.busiest(group)
    if plot:
        methods.draw(history, rows[0], runs, plot)
        tell(f"Drew the figures for {history.activity.groups[rows[0]]} in {plot}.")
    if measures or events is None:
        write_table(methods.measures_table(history, rows, runs), "Network measures")
    elif method is Method.paper:
        write_table(methods.paper_table(history, rows, runs), "Risk, as published")
    else:
        write_table(methods.default_table(history, rows), "Risk of an attack")
        tell(history.backtest().sentence())


@evaluate.command("forecast")
def evaluate_forecast(
    events: Events = None,
    ties: TieFile = None,
    group: Annotated[str | None, typer.Option(help="With --ties: whose ties they are.")] = None,
    years: Annotated[int, typer.Option(min=1, max=25, help="How many last years to try.")] = 5,
    until: Until = None,
    runs: Runs = 20,
    encoding: Encoding = None,
) -> None:
    """Judge forecasts of past years: risk by each method, and the WNN beside other models."""
    import polars as pl

    from batch.forecast import evaluation

    if group and not ties:
        raise InputError("--group names the group of a --ties file. Events are judged as a whole.")
    history = _history(events, ties, group, until, encoding)
    tables = {}
    if events:
        backtest = evaluation.backtest_for(history, years)
        tell(f"Forecasting {backtest.span()}, a year at a time, from earlier quarters only.")
        tables["risk"] = evaluation.risk_scores(history, backtest, runs)
    tables["measures"] = evaluation.measure_errors(history, runs)
    if tables["measures"].is_empty():
        tell(f"No busy group has the {evaluation.LEAST_COMPARED} quarters to compare the WNN on.")
    if on_terminal():
        for name, table in tables.items():
            write_table(table, name.capitalize())
    else:
        named = [table.select(pl.lit(name).alias("table"), "*") for name, table in tables.items()]
        write_table(pl.concat(named, how="diagonal").with_columns(pl.col(pl.Float64).round(4)))


def _history(
    events: Path | None,
    ties: Path | None,
    group: str | None,
    until: str | None,
    encoding: str | None,
) -> "History":
    from batch.forecast.activity import from_events
    from batch.forecast.quarters import period_span
    from batch.forecast.series import History
    from batch.forecast.ties import HEADER_HINTS, from_table
    from stream.readers.tables import read_table
    from tocsin.inputs import events_in

    last = period_span(until)[1] if until else None
    if ties:
        table = read_table(ties, encoding=encoding, expect=HEADER_HINTS)
        networks = from_table(table, group or ties.stem, last)
        history = History.of_ties(networks, events_in(events, encoding) if events else None)
    elif events:
        history = History(from_events(events_in(events, encoding), last))
    else:
        raise InputError("Give a file of events, a file of dated ties with --ties, or both.")
    for note in history.activity.notes:
        tell(note)
    return history
