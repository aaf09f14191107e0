"""The entry point of the `tocsin` command."""

import gc
import importlib
import os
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
    # Our matrices are small, so OpenBLAS's threads cost more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # Batches allocate by the thousand, and make no cycles.
    try:
        with_commands()(prog_name="tocsin")
    except (InputError, OSError) as error:
        tell(f"tocsin: {error}")
        sys.exit(1)
