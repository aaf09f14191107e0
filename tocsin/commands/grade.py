"""`tocsin grade` and `tocsin evaluate grades`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tocsin.app import Encoding, EventFile, Plot, app, evaluate
from tocsin.output import tell, write_table

if TYPE_CHECKING:
    import polars as pl

    from batch.grades.paper import PaperGrades

Method = Annotated[
    Literal["default", "paper"],
    typer.Option(help="default: the toll, moved by context. paper: PCA, K-means and entropy."),
]
Table = Annotated[
    Literal["methods", "components", "clusters", "weights"],
    typer.Option(help="The methods side by side, or one of the tables of the paper's method."),
]


@app.command()
def grade(
    file: EventFile, method: Method = "default", plot: Plot = None, encoding: Encoding = None
) -> None:
    """Grade each event's hazard, from 1 (gravest) to 5."""
    from batch.grades.methods import by_default
    from tocsin.inputs import events_in

    events = events_in(file, encoding)
    graded = _as_printed(events).grades() if method == "paper" else by_default(events)
    write_table(graded.rename({"id": "eventid"}))
    if plot:
        _draw(events, plot)


@evaluate.command()
def grades(
    file: EventFile, table: Table = "methods", plot: Plot = None, encoding: Encoding = None
) -> None:
    """Compare the default grades with the paper's, and with grading by deaths alone."""
    from batch.grades.evaluate import compare
    from tocsin.inputs import events_in

    events = events_in(file, encoding)
    write_table(compare(events) if table == "methods" else getattr(_as_printed(events), table))
    if plot:
        _draw(events, plot)


def _as_printed(events: "pl.DataFrame") -> "PaperGrades":
    from batch.grades.paper import grade_as_printed

    paper = grade_as_printed(events)
    if paper.left_out:
        tell(f"Most events lack these indicators, which are left out: {', '.join(paper.left_out)}.")
    if dropped := events.height - paper.graded.height:
        tell(f"The paper's method drops the {dropped:,} events with an indicator missing.")
    return paper


def _draw(events: "pl.DataFrame", folder: Path) -> None:
    from batch.grades import figures
    from batch.grades.methods import by_default
    from batch.grades.paper import grade_as_printed
    from batch.outcome import TooLittleHistory

    folder.mkdir(parents=True, exist_ok=True)
    graded = {"default": by_default(events)}
    try:
        paper = grade_as_printed(events)
    except TooLittleHistory as error:
        tell(f"Only the default method is drawn. {error}")
    else:
        graded["paper"] = paper.grades()
        figures.draw_paper(paper, folder)
    figures.draw(events, graded, folder)
    tell(f"The figures are in {folder}.")
