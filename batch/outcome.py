"""What an analysis hands to the worker."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from detectors.errors import InputError


class TooLittleHistory(InputError):
    """The analysis needs more events. The message says how many, in plain words."""


@dataclass
class Outcome:
    tables: dict[str, pl.DataFrame]
    accuracy: str = ""  # How far to trust it, in plain words, as measured on these events.
    model: dict[str, Any] = field(default_factory=dict)  # Fitted values, as JSON types.
