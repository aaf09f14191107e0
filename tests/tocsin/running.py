"""Two ways to run a command."""

import subprocess

from typer.testing import CliRunner

from benchmarks.service import TOCSIN
from tocsin.cli import with_commands


def in_process(*words):
    """The quick way. An InputError is raised as it is."""
    done = CliRunner().invoke(with_commands(), list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return done


def tocsin(*words, check=True, encoding="utf-8", **options):
    """As a user runs it."""
    command = [*TOCSIN, *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding=encoding, **options)
    assert not check or done.returncode == 0, done.stderr
    return done
