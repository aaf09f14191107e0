"""Events in, graded events out: geocode, grade, and alert at once on a grave, recent one."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import msgspec

from detectors.events import Event
from detectors.records import Place
from stream.event_alerts import RECENT, event_alert, is_news
from stream.geocoder import Geocoder
from stream.publisher import TopicPublisher
from stream.store import Store
from stream.transport.base import Delivery

if TYPE_CHECKING:
    from detectors.hazard import Grader

LOAD = 20  # So many events from years ago in one delivery mean that history is being loaded.
LOAD_LINGERS = timedelta(minutes=5)
NEWS_DURING_A_LOAD = timedelta(days=2)


class Grading:
    def __init__(self, geocoder: Geocoder, store: Store, publish: TopicPublisher) -> None:
        self._geocoder, self._store, self._publish = geocoder, store, publish
        self._fitted: tuple[str | None, Grader] | None = None
        self._loading_until = datetime.min.replace(tzinfo=UTC)

    async def handle(self, delivery: Delivery) -> None:
        events: list[Event] = delivery.items
        if not events:
            return
        places = await self._geocoder.place_events(events)
        placed = list(map(_with_coordinates, events, places))
        graded = self._grader().grade(placed)
        for result, event in zip(graded, events, strict=True):
            result.geocoded = result.event.lat != event.lat
        await self._publish.graded_events(graded)
        now = datetime.now(UTC)
        within = self._news_window(events, now)
        news = (pair for pair in zip(graded, places, strict=True) if is_news(pair[0], now, within))
        await self._publish.alerts([event_alert(*pair) for pair in news])

    def _news_window(self, events: list[Event], now: datetime) -> timedelta:
        """A load of history ends in a month of grave events, which must not all ring at once.

        The batch worker announces the gravest few of those that are passed over here.
        """
        last_year = now.year - 1
        if sum(event.year is not None and event.year < last_year for event in events) >= LOAD:
            self._loading_until = now + LOAD_LINGERS
        return NEWS_DURING_A_LOAD if now < self._loading_until else RECENT

    def _grader(self) -> "Grader":
        """The batch worker's latest fit, picked up as soon as the store has it."""
        from detectors.hazard import Grader

        revision = self._store.revision("grades")
        if self._fitted is None or self._fitted[0] != revision:
            result = self._store.result("grades")
            self._fitted = revision, Grader(result.model if result else None)
        return self._fitted[1]


def _with_coordinates(event: Event, place: Place | None) -> Event:
    # A country's point is its capital, where an event in some unknown village did not happen.
    if place is None or place.precision == "country" or None not in (event.lat, event.lon):
        return event
    return msgspec.structs.replace(event, lat=place.lat, lon=place.lon)
