"""An RSS or Atom feed, polled politely."""

import asyncio
import calendar
import io
from datetime import UTC, datetime, timedelta
from typing import Any

import aiohttp
import msgspec
from yarl import URL

from detectors.records import Post, derive_id
from stream.readers.markup import text_of
from stream.sources.fetch import body_of
from stream.sources.intake import Intake
from stream.sources.settings import SourceSettings
from stream.sources.source import Source, SourceError

SOURCE = "rss"
POLL_TIMEOUT_SECONDS = 60
REMEMBERED_ENTRIES = 2_000  # Beyond those that the feed now lists.
LEAD_CHARS = 600  # An article's news is in its first lines; the rest is background.


class _Cursor(msgspec.Struct):
    validators: dict[str, str] = {}  # The headers of a conditional request.
    seen: list[str] = []


class Rss(Source):
    final_statuses = {410: "the feed is gone for good"}

    def __init__(self, url: URL, settings: SourceSettings) -> None:
        name, key = f"rss:{url.host}", f"rss:{derive_id(url)}"
        super().__init__(name, key, settings, settings.rss.quiet_minutes)
        self._url = url
        self.seconds_between_contacts = settings.rss.poll_seconds

    async def listen(self, intake: Intake) -> None:
        async with self.session() as session:
            while True:
                await self._poll(session, intake)
                await asyncio.sleep(self.seconds_between_contacts)

    async def _poll(self, session: aiohttp.ClientSession, intake: Intake) -> None:
        cursor = msgspec.json.decode(intake.cursor or "{}", type=_Cursor)
        async with (
            asyncio.timeout(POLL_TIMEOUT_SECONDS),
            session.get(self._url, headers=cursor.validators) as response,
        ):
            body = await body_of(response)
        if response.status == 304:
            await intake.put()
            return
        entries = await asyncio.to_thread(_parse, body, response.headers.get("Content-Type", ""))
        listed = {self._id(entry): entry for entry in entries}
        seen, now = set(cursor.seen), datetime.now(UTC)
        # On the first poll, an entry without a date could be of any age.
        undated = now if intake.cursor else None
        oldest = now - timedelta(hours=self.settings.rss.max_age_hours)
        news = [
            (min(time, now), entry_id)
            for entry_id, entry in listed.items()
            if entry_id not in seen and (time := _time(entry) or undated) and time >= oldest
        ]
        earlier = [entry_id for entry_id in cursor.seen if entry_id not in listed]
        cursor = _Cursor(_validators(response), [*listed, *earlier[:REMEMBERED_ENTRIES]])
        posts = [self._post(entry_id, listed[entry_id], time) for time, entry_id in sorted(news)]
        await intake.put(posts, msgspec.json.encode(cursor).decode())

    def _id(self, entry: Any) -> str:
        own = entry.get("id") or entry.get("link") or (entry.get("title"), entry.get("summary"))
        return derive_id(self._url.host, own)

    def _post(self, entry_id: str, entry: Any, time: datetime) -> Post:
        title, lead = text_of(entry.get("title", "")), text_of(entry.get("summary", ""))
        if len(lead) > LEAD_CHARS:
            lead = lead[:LEAD_CHARS].rsplit(" ", 1)[0]
        link = entry.get("link", "")
        return Post(
            id=f"{SOURCE}:{entry_id}",
            text=lead if lead.startswith(title) else f"{title}\n{lead}".strip(),
            created_at=time,
            author=self._url.host,  # An outlet is one witness, however many bylines it has.
            source=SOURCE,
            url=link if link.startswith(("https://", "http://")) else None,
        )


def _parse(body: bytes, content_type: str) -> list[Any]:
    import feedparser

    # Given bare bytes, feedparser would first try them as the name of a file.
    feed = feedparser.parse(io.BytesIO(body), response_headers={"content-type": content_type})
    if not feed.get("version"):
        raise SourceError("its address does not serve RSS or Atom")
    return list(feed.entries)


def _time(entry: Any) -> datetime | None:
    parts = entry.get("published_parsed") or ("updated_parsed" in entry and entry.updated_parsed)
    try:
        return datetime.fromtimestamp(calendar.timegm(parts), UTC) if parts else None
    except (ValueError, OverflowError):
        return None


def _validators(response: aiohttp.ClientResponse) -> dict[str, str]:
    asks = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
    given = {ask: response.headers.get(answer, "") for answer, ask in asks.items()}
    return {ask: value for ask, value in given.items() if value and value.isascii()}
