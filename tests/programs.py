"""Outside programs that some tests need."""

import os
import shutil

import pytest


def skip_unless_in_ci(missing):
    """A contributor may lack a program; CI may not."""
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)


def need(program):
    path = shutil.which(program)
    skip_unless_in_ci(None if path else f"Install {program} to run this test.")
    return path
