"""The command groups, and the options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Early, placed alerts for attacks, from streams of posts and event records.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback that shows local variables would show tokens too.
    pretty_exceptions_enable=False,
)
evaluate = typer.Typer(help="Measure each paper's method and the default.", no_args_is_help=True)
label = typer.Typer(help="Infer missing labels of events or relations.", no_args_is_help=True)
app.add_typer(evaluate, name="evaluate")
app.add_typer(label, name="label")

Config = Annotated[Path | None, typer.Option(help="The settings file. Default: ./tocsin.toml.")]
Broker = Annotated[str | None, typer.Option(help="Kafka, as host:port or kafka://host:port.")]
DataDir = Annotated[Path | None, typer.Option(help="Where state is kept. Default: ./tocsin-data.")]
Url = Annotated[str | None, typer.Option(help="A running daemon, as http://127.0.0.1:8750.")]
Encoding = Annotated[str | None, typer.Option(help="The file's encoding, if it is not UTF-8.")]
Plot = Annotated[Path | None, typer.Option(help="Also draw the paper's figures into this folder.")]
PostFile = Annotated[Path, typer.Argument(metavar="FILE", help="Posts; - is standard input.")]
EventFile = Annotated[Path, typer.Argument(metavar="EVENTS", help="Events; - is standard input.")]
