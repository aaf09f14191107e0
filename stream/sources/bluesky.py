"""Bluesky's Jetstream: every public post, with no account."""

import aiohttp
import msgspec
from yarl import URL

from detectors.records import derive_id
from stream.readers.platforms.bluesky import POSTS, Frame, posts_in
from stream.sources.intake import Intake
from stream.sources.settings import SourceSettings
from stream.sources.source import Source

PING_SECONDS = 20

_decode = msgspec.json.Decoder(Frame).decode


class Bluesky(Source):
    def __init__(self, url: URL, settings: SourceSettings) -> None:
        self._url = url.with_path("/subscribe", keep_query=True) if url.path == "/" else url
        # A cursor belongs to the instance that gave it.
        key = f"bluesky:{derive_id(self._url)}"
        super().__init__("bluesky", key, settings, settings.bluesky.quiet_minutes)

    async def listen(self, intake: Intake) -> None:
        resume = {"cursor": intake.cursor} if intake.cursor else {}
        url = self._url.update_query(wantedCollections=POSTS, **resume)
        async with (
            self.session() as session,
            session.ws_connect(url, heartbeat=PING_SECONDS) as socket,
        ):
            async for message in socket:
                if message.type is aiohttp.WSMsgType.ERROR:
                    raise message.data
                with intake.skipping_bad():
                    frame = _decode(message.data)
                    await intake.put(posts_in(frame), str(frame.time_us))
