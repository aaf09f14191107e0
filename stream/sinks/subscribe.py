"""The subscriber's side: read alerts from a daemon, a store or Kafka, in batches."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import aiohttp
import msgspec

from detectors.alerts import Alert
from detectors.errors import InputError
from stream.settings import Settings
from stream.sinks.filter import AlertFilter, Selection
from stream.sinks.log import FilteredLog, decode_alert
from stream.store import Store
from stream.topics import ALERTS

POLL_SECONDS = 0.5
RECONNECT_SECONDS = 2
IDS_REMEMBERED = 200_000
# The daemon writes at least every 15 seconds, so a longer silence is a dead connection.
PATIENCE = aiohttp.ClientTimeout(sock_connect=5, sock_read=45)

Batches = AsyncIterator[list[Alert]]


class NoDaemon(InputError):
    """Nothing listens at the address."""


@dataclass
class Reading:
    """Which alerts to read, and whether to wait for more."""

    wanted: AlertFilter
    since: datetime | None
    follow: bool
    tell: Callable[[str], None]  # For trouble that does not end the reading.


class Page(msgspec.Struct):
    alerts: list[Alert]
    after: int
    more: bool


async def from_store(path: Path, reading: Reading) -> Batches:
    if not path.exists():
        raise InputError(
            f"There is no store at {path}. Start `tocsin run`, "
            "or give --url, --broker or --data-dir."
        )
    with closing(Store(path)) as store:
        log = FilteredLog(store, reading.wanted, reading.since)
        while reading.follow or not log.caught_up:
            yield [alert for _, alert in log.read()]
            await asyncio.sleep(POLL_SECONDS if reading.follow and log.caught_up else 0)


async def from_broker(settings: Settings, reading: Reading) -> Batches:
    from stream.transport.kafka import read_topic  # Kafka's client is slow to import.

    selection = Selection(reading.wanted)
    seen: dict[tuple[str, bool], None] = {}  # A set that knows its oldest member.
    async for values in read_topic(settings, ALERTS, follow=reading.follow):
        batch = []
        for alert in _readable(values, reading):
            key = (alert.id, alert.exercise)
            recent = reading.since is None or alert.time >= reading.since
            if key not in seen and selection.takes(alert) and recent:
                batch.append(alert)
            seen[key] = None
        if len(seen) > 2 * IDS_REMEMBERED:
            seen = dict.fromkeys(list(seen)[-IDS_REMEMBERED:])
        yield batch


def _readable(values: list[bytes], reading: Reading) -> list[Alert]:
    alerts = []
    for value in values:
        try:
            alerts.append(decode_alert(value))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            reading.tell(f"Passed over a record that is not an alert: {error}")
    return alerts


async def from_daemon(url: str, settings: Settings, reading: Reading) -> Batches:
    token = settings.token
    headers = {"Authorization": f"Bearer {token.get_secret_value()}"} if token else {}
    async with aiohttp.ClientSession(headers=headers, timeout=PATIENCE) as session:
        daemon = _Daemon(session, url, reading)
        try:
            while (page := await daemon.next_page()).more:
                yield page.alerts
        except aiohttp.ClientConnectorError:
            raise NoDaemon("No daemon answers at that address. Is `tocsin run` up?") from None
        except (aiohttp.ClientError, TimeoutError, msgspec.DecodeError) as error:
            raise InputError(
                f"Cannot read alerts from that address ({type(error).__name__}). "
                "It should be a Tocsin daemon's, as http://127.0.0.1:8750."
            ) from None
        yield page.alerts
        if reading.follow:
            async for batch in daemon.follow():
                yield batch


class _Daemon:
    def __init__(self, session: aiohttp.ClientSession, url: str, reading: Reading) -> None:
        self._session, self._tell = session, reading.tell
        self._url = (url if "://" in url else f"http://{url}").rstrip("/")
        conditions = reading.wanted.model_dump(exclude_none=True)
        self._query = {name: _parameter(value) for name, value in conditions.items()}
        self._query["since"] = reading.since.isoformat() if reading.since else ""

    async def next_page(self) -> Page:
        async with self._session.get(f"{self._url}/api/alerts", params=self._query) as response:
            _check(response)
            page = msgspec.json.decode(await response.read(), type=Page)
        self._query["after"] = str(page.after)
        return page

    async def follow(self) -> Batches:
        """Each connection resumes from the last id, so an outage loses and repeats nothing."""
        address, connected = f"{self._url}/api/alerts/stream", True
        while True:
            try:
                async with self._session.get(address, params=self._query) as response:
                    _check(response)
                    if not connected:
                        self._tell("Connected again.")
                    connected = True
                    async for batch in self._events(response):
                        yield batch
            except (aiohttp.ClientError, TimeoutError):
                pass
            if connected:
                self._tell("Lost the daemon. Trying again until it answers.")
            connected = False
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _events(self, response: aiohttp.ClientResponse) -> Batches:
        unfinished = b""
        async for chunk in response.content.iter_any():
            events, _, unfinished = (unfinished + chunk).rpartition(b"\n\n")
            batch = []
            for line in events.split(b"\n"):
                field, _, value = line.partition(b": ")
                if field == b"id":
                    self._query["after"] = value.decode()
                elif field == b"data":
                    batch.append(decode_alert(value))
            yield batch


def _parameter(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _check(response: aiohttp.ClientResponse) -> None:
    if response.status == 401:
        raise InputError("The daemon wants its token. Set TOCSIN_TOKEN to it.")
    response.raise_for_status()
