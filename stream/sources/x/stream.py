"""Follow the filtered stream, and fill each gap in it by recent search."""

import asyncio
import time
from datetime import UTC, datetime
from typing import Any

import aiohttp
import structlog
from tweepy.asynchronous import AsyncClient
from yarl import URL

from stream.readers.json_records import load_object
from stream.readers.limits import MAX_PAGE_BYTES
from stream.readers.platforms.x import parse
from stream.sources.backoff import Backoff
from stream.sources.intake import Intake
from stream.sources.settings import SourceSettings
from stream.sources.source import Source, SourceError, describe, status_of
from stream.sources.x.budget import Budget
from stream.sources.x.client import FIELDS, Connection, requests_to

log = structlog.get_logger()

KEEP_ALIVE_SECONDS = 25  # X sends one every 20.
DELIVERY_SECONDS = 10  # A post can be this old when the stream delivers it.
SEARCH_DELAY_SECONDS = 15  # A search must end at least 10 seconds in the past.
SMALLEST_PAGE, LARGEST_PAGE = 10, 100


class X(Source):
    """Its cursor is the Unix time up to which nothing has been missed."""

    final_statuses = dict.fromkeys((401, 403), "check the bearer token and the app's access")

    def __init__(
        self, api: URL, token: str, rules: list[str], budget: Budget, settings: SourceSettings
    ) -> None:
        super().__init__("x", "x", settings, settings.x.quiet_minutes)
        self._requests = requests_to(api)
        self._token, self._rules, self._budget = token, rules, budget
        self._gap_is_open = False

    async def listen(self, intake: Intake) -> None:
        self._budget.check()
        self._gap_is_open = bool(intake.cursor and self.settings.x.max_gap_minutes)
        async with self.session(KEEP_ALIVE_SECONDS, request_class=self._requests) as session:
            connection = Connection(self._token, session, lambda line: self._take(line, intake))
            await connection.set_rules(self._rules)
            filling = asyncio.create_task(self._fill_gap(connection, intake))
            try:
                await connection.follow()
            finally:
                filling.cancel()
                await asyncio.wait([filling])
                self._budget.settle()

    async def _take(self, line: bytes, intake: Intake) -> None:
        posts = []
        with intake.skipping_bad():
            payload = load_object(line, MAX_PAGE_BYTES) if line else {}
            self._budget.spend(payload)
            if "errors" in payload and "data" not in payload:  # It is about to disconnect.
                log.warning("X sent an error", error=str(payload["errors"])[:300])
                return
            posts = parse(payload)
        await intake.put(posts, None if self._gap_is_open else str(int(time.time())))
        self._budget.check()

    async def _fill_gap(self, connection: Connection, intake: Intake) -> None:
        """It runs beside the stream, because X disconnects a reader that falls behind."""
        if not self._gap_is_open:
            return
        await connection.connected.wait()
        end = time.time() + 1
        earliest = end - self.settings.x.max_gap_minutes * 60
        start = max(int(intake.cursor or 0) - DELIVERY_SECONDS, earliest)
        window = {
            "start_time": datetime.fromtimestamp(start, UTC),
            "end_time": datetime.fromtimestamp(end, UTC),
        }
        await asyncio.sleep(SEARCH_DELAY_SECONDS)
        try:
            async with self.session(request_class=self._requests) as session:
                client = AsyncClient(self._token, return_type=dict)
                client.session = session
                for rule in self._rules:
                    await self._search(client, rule, window, intake)
        except Exception as error:
            log.warning("a gap stays open", source=self.name, why=describe(error))
        self._gap_is_open = False

    async def _search(
        self, client: AsyncClient, rule: str, window: dict[str, datetime], intake: Intake
    ) -> None:
        more: dict[str, str] = {}
        # Each result may bring one more post with it as an expansion.
        while (size := min(LARGEST_PAGE, self._budget.left // 2)) >= SMALLEST_PAGE:
            page = await _page(client, rule, max_results=size, **window, **more, **FIELDS)
            self._budget.spend(page)
            with intake.skipping_bad():
                await intake.put(reversed(parse(page)))
            if not (token := page.get("meta", {}).get("next_token")):
                return
            more = {"next_token": token}
        raise SourceError("too few of the day's paid reads are left")


async def _page(client: AsyncClient, query: str, **options: Any) -> dict[str, Any]:
    """Retry what may pass. A refusal, as when the plan has no search, is final."""
    backoff = Backoff()
    while True:
        try:
            return dict(await client.search_recent_tweets(query, **options))
        except (aiohttp.ClientError, TimeoutError) as error:
            status = status_of(error)
            if status and status < 500 and status != 429:
                raise
            await asyncio.sleep(backoff.after(error))
