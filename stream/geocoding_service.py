"""One of geopy's online geocoders, behind a rate limit and a cache."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack
from importlib.metadata import version
from typing import Any, Self

import msgspec
from prometheus_client import Counter

from detectors.errors import InputError
from stream.settings import GeocoderSettings
from stream.store import Store

REQUESTS = Counter("tocsin_geocoder_requests", "Requests to the online geocoder.", ["outcome"])

REST_AFTER_FAILURE_SECONDS = 60
NOT_FOUND_HOLDS_SECONDS = 30 * 24 * 3600  # Maps improve, so ask again in the end.


class Answer(msgspec.Struct):
    point: tuple[float, float] | None  # None: the service knows no such place.
    time: float


class ServiceFailed(Exception):
    """The message is only the kind of failure, since geopy's own may hold the API key."""


class GeocodingService:
    def __init__(self, settings: GeocoderSettings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._next_request = 0.0
        self._closing = AsyncExitStack()

    async def __aenter__(self) -> Self:
        self._client = await self._closing.enter_async_context(_client(self._settings))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    def _key(self, query: str) -> str:
        return f"geocoder/1/{self._settings.service}/{query.casefold()}"

    def remembered(self, query: str) -> Answer | None:
        saved = self._store.load(self._key(query))
        if saved is None:
            return None
        answer = msgspec.json.decode(saved, type=Answer)
        stale = answer.point is None and time.time() - answer.time > NOT_FOUND_HOLDS_SECONDS
        return None if stale else answer

    def seconds_until_free(self) -> float:
        return max(0, self._next_request - time.monotonic())

    async def ask(self, query: str) -> None:
        """Wait for the next turn, ask, and remember the answer. One caller at a time."""
        await asyncio.sleep(self.seconds_until_free())
        pause = self._settings.seconds_between_requests
        try:
            found = await self._client.geocode(query)
        except Exception as error:  # geopy lets KeyError and the like out of a malformed reply.
            pause = max(pause, REST_AFTER_FAILURE_SECONDS, getattr(error, "retry_after", 0) or 0)
            REQUESTS.labels("failed").inc()
            raise ServiceFailed(type(error).__name__) from None
        finally:
            self._next_request = time.monotonic() + pause
        REQUESTS.labels("not_found" if found is None else "found").inc()
        point = None if found is None else (found.latitude, found.longitude)
        self._store.save(self._key(query), msgspec.json.encode(Answer(point, time.time())))


def _client(settings: GeocoderSettings) -> Any:
    from geopy.adapters import AioHTTPAdapter
    from geopy.exc import GeopyError
    from geopy.geocoders import SERVICE_TO_GEOCODER

    # At debug level geopy logs each URL, with the API key in it.
    logging.getLogger("geopy").setLevel(logging.WARNING)
    geocoder = SERVICE_TO_GEOCODER.get(str(settings.service).lower())
    if geocoder is None:
        known = ", ".join(sorted(SERVICE_TO_GEOCODER))
        raise InputError(f"geocoder.service: geopy has no {settings.service!r}. It has {known}.")
    options = {name: value.get_secret_value() for name, value in settings.options.items()}
    options.setdefault("user_agent", f"tocsin/{version('tocsin')}")
    try:
        return geocoder(**options, timeout=settings.timeout_seconds, adapter_factory=AioHTTPAdapter)
    except (TypeError, GeopyError) as error:
        raise InputError(f"geocoder.options do not suit {settings.service}: {error}") from None
