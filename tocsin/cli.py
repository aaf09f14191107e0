"""The entry point of the `tocsin` command."""

import importlib
import pkgutil
import sys

import typer

from detectors.errors import InputError
from tocsin import commands
from tocsin.app import app
from tocsin.output import tell


def with_commands() -> typer.Typer:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")  # It registers its commands.
    return app


def main() -> None:
    try:
        with_commands()(prog_name="tocsin")
    except (InputError, OSError) as error:
        tell(f"tocsin: {error}")
        sys.exit(1)
