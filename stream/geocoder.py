"""Place events and attack reports: offline first, then through the optional online service."""

import asyncio
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack, suppress
from typing import Self

import structlog

from detectors.events import Event
from detectors.places import Locator
from detectors.places.fields import is_blank
from detectors.records import Detection, Location, Place
from stream.geocoding_service import GeocodingService, ServiceFailed
from stream.settings import GeocoderSettings
from stream.store import Store

log = structlog.get_logger()

MOST_WAITING = 1_000  # Names in each queue. Beyond it, the oldest give way.
LONGEST_FIELD = 80  # A longer one is prose, and prose is not sent.


class Geocoder:
    """Names are looked up in the background; a late answer serves the next record to need it."""

    def __init__(self, locator: Locator, settings: GeocoderSettings, store: Store) -> None:
        self._locator, self._wait_seconds = locator, settings.wait_seconds
        self._service = GeocodingService(settings, store) if settings.service else None
        self._from_posts: deque[str] = deque(maxlen=MOST_WAITING)
        self._from_events: deque[str] = deque(maxlen=MOST_WAITING)
        self._work, self._idle = asyncio.Event(), asyncio.Event()
        self._idle.set()
        self._closing = AsyncExitStack()

    async def __aenter__(self) -> Self:
        if self._service:
            await self._closing.enter_async_context(self._service)
            worker = asyncio.create_task(self._work_through_queues(self._service))
            self._closing.push_async_callback(asyncio.wait, [worker])
            self._closing.callback(worker.cancel)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    async def place_events(self, events: Sequence[Event]) -> list[Place | None]:
        """Each event's own coordinates, or else the most specific place known for its fields."""
        places = [self._offline(event) for event in events]
        if not self._service:
            return places
        queries = list(map(_query, events, places))
        await self._look_up(filter(None, queries), self._from_events)
        return [self._refined(*pair) for pair in zip(queries, places, strict=True)]

    async def place_detections(self, detections: Sequence[Detection]) -> None:
        """Fill in, in place, the attack reports that name a scene which the index lacks."""
        if not self._service:
            return
        reports = [d for d in detections if d.reading.label != "normal"]
        await self._look_up(filter(None, (d.location.unplaced for d in reports)), self._from_posts)
        for report in reports:
            location = report.location
            if (place := self._refined(location.unplaced, location.place)) != location.place:
                location.place, report.namesakes = place, ()

    async def place_patiently(self, locations: Sequence[Location]) -> None:
        """The same for a file, where there is time to wait. Raises ServiceFailed."""
        for location in locations:
            if self._service and (query := location.unplaced):
                if not self._service.remembered(query):
                    await self._service.ask(query)
                location.place = self._refined(query, location.place)

    def _offline(self, event: Event) -> Place | None:
        locator = self._locator
        if event.lat is None or event.lon is None:
            return locator.find(event.city, event.province, event.country)
        country = locator.country_code(event.country) or locator.country_at(event.lat, event.lon)
        name = next((f for f in (event.city, event.province, event.country) if not is_blank(f)), "")
        return Place(name or "", country or "", event.lat, event.lon, province=event.province)

    def _refined(self, query: str | None, rough: Place | None) -> Place | None:
        """The service's answer, if it has given one and it lies in the expected country."""
        answer = self._service.remembered(query) if self._service and query else None
        if not query or answer is None or answer.point is None:
            return rough
        country = self._locator.country_at(*answer.point)
        expected = rough.country if rough else ""
        if country and expected and country != expected:
            return rough
        name, province = query.partition(", ")[0], rough.province if rough else None
        return Place(name, country or expected, *answer.point, province=province)

    async def _look_up(self, queries: Iterable[str], queue: deque[str]) -> None:
        assert self._service
        waiting = set(queue)
        new = [
            query
            for query in dict.fromkeys(queries)
            if query not in waiting and not self._service.remembered(query)
        ]
        if not new:
            return
        # Behind a backlog, a rate limit or an outage, waiting would only slow every batch.
        soon = self._idle.is_set() and self._service.seconds_until_free() < self._wait_seconds
        queue.extend(new)
        self._idle.clear()
        self._work.set()
        if soon:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), self._wait_seconds)

    async def _work_through_queues(self, service: GeocodingService) -> None:
        while await self._work.wait():
            while self._from_posts or self._from_events:
                await asyncio.sleep(service.seconds_until_free())
                # The newest report matters most; events can wait.
                query = (self._from_posts or self._from_events).pop()
                try:
                    if not service.remembered(query):
                        await service.ask(query)
                except ServiceFailed as failure:
                    log.warning("The online geocoder failed", reason=str(failure))
            self._work.clear()
            self._idle.set()


def _query(event: Event, found: Place | None) -> str | None:
    """What to ask about an event whose town the index lacks."""
    if is_blank(event.city) or (found and found.precision in ("site", "city", "district")):
        return None
    fields = [f for f in (event.city, event.province, event.country) if f and not is_blank(f)]
    return ", ".join(fields) if max(map(len, fields)) <= LONGEST_FIELD else None
