"""What an outbox needs from a way of delivering alerts."""

from typing import Protocol

from detectors.alerts import Alert


class Undelivered(Exception):
    """Try again later. The message is logged, so it never holds the address."""

    def __init__(self, reason: str, wait_seconds: float = 0) -> None:
        super().__init__(reason)
        self.wait_seconds = wait_seconds  # What the receiver asked for.


class Refused(Undelivered):
    """The receiver is up but objects to this alert, so others may still get through."""


class Gone(Exception):
    """The receiver wants nothing more."""


class Sink(Protocol):
    def wants(self, alert: Alert) -> bool: ...
    async def send(self, alert: Alert) -> None: ...
    async def close(self) -> None: ...
