"""What the child process tells its parent: one line of JSON for each analysis, in order."""

from typing import Literal

import msgspec

from detectors.alerts import Alert
from stream.messages import Result


class Report(msgspec.Struct):
    analysis: str
    outcome: Literal["ok", "unchanged", "waiting", "failed"]
    message: str = ""
    seconds: float = 0
    result: Result | None = None
    alerts: list[Alert] = []
    traceback: str | None = None
