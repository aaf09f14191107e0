"""What every source is, and the ways in which it can fail."""

from abc import ABC, abstractmethod
from typing import Any

import aiohttp

from stream.sources.intake import Intake
from stream.sources.settings import SourceSettings

USER_AGENT = "Tocsin (event alerts)"
CONNECT_SECONDS = 20
READ_SECONDS = 60


class SourceError(Exception):
    """A fault that may pass. Its message is shown to users, so it holds no address or token."""


class StoppedError(SourceError):
    """Trying again cannot help until someone changes the settings."""


class PausedError(SourceError):
    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Source(ABC):
    # HTTP statuses that end the source for good, and what the user should do about them.
    final_statuses: dict[int, str] = {}
    seconds_between_contacts = 0.0  # For a source that polls.

    def __init__(self, name: str, key: str, settings: SourceSettings, quiet_minutes: float) -> None:
        self.name = name  # For logs, metrics and alerts.
        self.key = key  # For its saved state.
        self.settings = settings
        self.quiet_seconds = quiet_minutes * 60

    @abstractmethod
    async def listen(self, intake: Intake) -> None:
        """Follow one connection, from `intake.cursor`, until it ends or fails."""

    def session(self, read_seconds: float = READ_SECONDS, **options: Any) -> aiohttp.ClientSession:
        proxy = self.settings.proxy
        return aiohttp.ClientSession(
            headers={"User-Agent": USER_AGENT},
            timeout=aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=read_seconds),
            proxy=proxy.get_secret_value() if proxy else None,
            raise_for_status=True,
            **options,
        )


def status_of(error: BaseException | None) -> int | None:
    return error.status if isinstance(error, aiohttp.ClientResponseError) else None


def describe(error: Exception) -> str:
    """Say what went wrong without quoting the library, whose messages hold addresses."""
    if isinstance(error, SourceError):
        return str(error)
    if status := status_of(error):
        return f"the server answered HTTP {status}"
    if isinstance(error, TimeoutError):
        return "the server stopped answering"
    return f"the connection failed ({type(error).__name__})"
