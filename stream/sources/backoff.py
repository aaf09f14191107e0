"""How long to wait before connecting again. The schedule is X's; it suits the others too."""

import aiohttp

from stream.sources.source import status_of

NETWORK_STEP_SECONDS, NETWORK_MAX_SECONDS = 0.25, 16.0
HTTP_FIRST_SECONDS, HTTP_MAX_SECONDS = 5.0, 320.0
RATE_LIMIT_FIRST_SECONDS, RATE_LIMIT_MAX_SECONDS = 60.0, 960.0  # Limits last 15 minutes.
LONGEST_RETRY_AFTER_SECONDS = 3600


class Backoff:
    def __init__(self) -> None:
        self._network = self._http = self._rate_limit = 0.0

    def after(self, error: Exception) -> float:
        status = status_of(error)
        if status is None:
            self._network = min(self._network + NETWORK_STEP_SECONDS, NETWORK_MAX_SECONDS)
            return self._network
        if status == 429:
            doubled = self._rate_limit * 2 or RATE_LIMIT_FIRST_SECONDS
            wait = self._rate_limit = min(doubled, RATE_LIMIT_MAX_SECONDS)
        else:
            wait = self._http = min(self._http * 2 or HTTP_FIRST_SECONDS, HTTP_MAX_SECONDS)
        return max(wait, _retry_after(error))


def _retry_after(error: Exception) -> float:
    headers = error.headers if isinstance(error, aiohttp.ClientResponseError) else None
    asked = headers.get("Retry-After", "") if headers else ""
    return min(float(asked), LONGEST_RETRY_AFTER_SECONDS) if asked.isdecimal() else 0
