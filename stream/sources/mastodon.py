"""One Mastodon server's federated timeline, as server-sent events."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

import aiohttp
import msgspec
import structlog
from yarl import URL

from detectors.records import Post
from stream.readers.platforms.mastodon import Status, deletion, to_post
from stream.sources.fetch import body_of
from stream.sources.intake import Intake
from stream.sources.recent import Recent
from stream.sources.settings import SourceSettings
from stream.sources.source import Source, describe

log = structlog.get_logger()

PAGE_SIZE = 40  # The most that the API gives.
MOST_PAGES = 50  # A token may make 300 calls in five minutes.


class Mastodon(Source):
    final_statuses = dict.fromkeys((401, 403), "check the token, and its scope read:statuses")

    def __init__(self, url: URL, token: str, statuses: Recent, settings: SourceSettings) -> None:
        """`statuses` is shared by all servers, which see many of the same posts."""
        name = f"mastodon:{url.host}"
        super().__init__(name, f"mastodon:{url}", settings, settings.mastodon.quiet_minutes)
        self._url, self._statuses = url, statuses
        self._auth = {"Authorization": f"Bearer {token}"}

    async def listen(self, intake: Intake) -> None:
        async with self.session() as session:
            url = await self._streaming_host(session) / "api/v1/streaming/public"
            async with session.get(url, headers=self._auth) as response:
                await self._catch_up(session, intake)
                async for event, data in _events(response.content):
                    with intake.skipping_bad():
                        await self._take(event, data, intake)

    async def _streaming_host(self, session: aiohttp.ClientSession) -> URL:
        """Large servers stream from another host, and a redirect there would drop the token."""
        try:
            async with session.get(self._url / "api/v2/instance", headers=self._auth) as response:
                instance = msgspec.json.decode(await body_of(response))
            named = URL(instance["configuration"]["urls"]["streaming"])
            return named.with_scheme(self._url.scheme).origin()
        except (aiohttp.ClientResponseError, LookupError, TypeError, ValueError):
            return self._url

    async def _catch_up(self, session: aiohttp.ClientSession, intake: Intake) -> None:
        """The stream cannot resume, so what it missed is read from the timeline."""
        url = self._url / "api/v1/timelines/public"
        for _ in range(MOST_PAGES):
            if not (since := intake.cursor):
                return
            try:
                query = {"min_id": since, "limit": str(PAGE_SIZE)}
                async with session.get(url, params=query, headers=self._auth) as response:
                    page = msgspec.json.decode(await body_of(response), type=list[msgspec.Raw])
            except (aiohttp.ClientResponseError, ValueError) as error:
                log.warning("a gap stays open", source=self.name, why=describe(error))
                return
            for status in reversed(page):
                with intake.skipping_bad():
                    await self._take(b"update", bytes(status), intake)
            if intake.cursor == since:
                return
        log.warning("a gap stays open", source=self.name, why="it is too long")

    async def _take(self, event: bytes, data: bytes, intake: Intake) -> None:
        if event == b"delete":
            await intake.put([deletion(self._id(data.decode()), datetime.now(UTC))])
        elif event in (b"update", b"status.update"):
            status = msgspec.json.decode(data, type=Status)
            await intake.put(self._posts(status), str(status.id) if event == b"update" else None)
        else:
            await intake.put()

    def _posts(self, status: Status) -> list[Post]:
        post = to_post(status)
        # A deletion names only this server's id, so the post keeps that id and not its `uri`.
        post.id = self._id(post.id)
        post.repost_of = post.repost_of and self._id(post.repost_of)
        wanted = status.visibility == "public" and self._statuses.claim(status.uri or post.id, self)
        return [post] if wanted else []

    def _id(self, local_id: str) -> str:
        return f"{self._url.host}/{local_id}"


async def _events(lines: aiohttp.StreamReader) -> AsyncIterator[tuple[bytes, bytes]]:
    """Each event's name and its one line of data. A heartbeat has neither."""
    event = b""
    async for line in lines:
        field, _, value = line.partition(b":")
        if field == b"event":
            event = value.strip()
        elif field == b"data" and line.endswith(b"\n"):  # Without it, the line was cut short.
            yield event, value.strip()
        elif not field:
            yield b"", b""
