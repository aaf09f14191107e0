"""tweepy's clients, made to report to us and to use the address in the settings."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp
from tweepy import StreamRule
from tweepy.asynchronous import AsyncStreamingClient
from yarl import URL

from stream.sources.source import SourceError, StoppedError

# At the debug level, tweepy logs each request's headers, with the token.
logging.getLogger("tweepy").setLevel(logging.WARNING)

TAG = "tocsin"
# The author's id comes free with a post; expanding it to a user would be charged.
FIELDS = {
    "tweet_fields": ["created_at", "author_id", "note_tweet", "referenced_tweets"],
    "expansions": ["referenced_tweets.id"],
}


def requests_to(api: URL) -> type[aiohttp.ClientRequest]:
    """tweepy has api.twitter.com written into its methods."""

    class Request(aiohttp.ClientRequest):
        def __init__(self, method: str, url: URL, **options: Any) -> None:
            super().__init__(method, api.join(url.relative()), **options)

    return Request


class Connection(AsyncStreamingClient):  # type: ignore[misc]
    """One connection to the filtered stream.

    Left to itself, tweepy retries bad credentials for ever, reconnects without a pause after a
    clean close, and swallows errors and cancellation. Here every ending reaches the caller.
    """

    def __init__(
        self, token: str, session: aiohttp.ClientSession, take: Callable[[bytes], Awaitable[None]]
    ) -> None:
        super().__init__(token, return_type=dict)
        self.session, self._take = session, take
        self.connected = asyncio.Event()
        self._ending: Exception | None = None

    async def set_rules(self, rules: list[str]) -> None:
        """Change only what differs, and leave alone the rules that others made for this app."""
        present = (await self.get_rules()).get("data", [])
        stale = [r["id"] for r in present if r.get("tag") == TAG and r["value"] not in rules]
        if stale:
            await self.delete_rules(stale)
        values = {rule["value"] for rule in present}
        if missing := [StreamRule(rule, TAG) for rule in rules if rule not in values]:
            answer = await self.add_rules(missing)
            for error in answer.get("errors", ()):
                if error.get("title") != "DuplicateRule":
                    why = error.get("details") or error.get("title")
                    raise StoppedError(f"X refused a rule ({str(why)[:200]}): check sources.x.also")

    async def follow(self) -> None:
        task = self.filter(**FIELDS)
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
            await asyncio.wait([task])
        if self._ending:
            raise self._ending

    async def on_connect(self) -> None:
        self.connected.set()

    async def on_data(self, raw_data: bytes) -> None:
        await self._take(raw_data)

    async def on_keep_alive(self) -> None:
        await self._take(b"")

    async def on_closed(self, resp: object) -> None:
        raise SourceError("the server closed the connection")

    async def on_connection_error(self) -> None:
        raise SourceError("the connection failed or timed out")

    async def on_exception(self, exception: Exception) -> None:
        self._ending = exception
