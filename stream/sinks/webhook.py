"""Signed webhooks, as the Standard Webhooks specification describes them."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import aiohttp
import msgspec
from standardwebhooks import Webhook

from detectors.alerts import Alert
from stream.sinks.sink import Gone, Refused, Undelivered
from stream.sinks.wording import delivery_id

# These can be about one alert's content. Any other failure is about the receiver.
OBJECTIONS = (400, 409, 413, 422)


class WebhookSink:
    def __init__(self, url: str, secret: str, timeout_seconds: float) -> None:
        self._url = url
        self._signer = Webhook(secret)
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=timeout_seconds),
            headers={"Content-Type": "application/json", "User-Agent": "Tocsin"},
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    def wants(self, alert: Alert) -> bool:
        return True

    async def send(self, alert: Alert) -> None:
        event = {"type": f"tocsin.{alert.kind}", "timestamp": alert.time, "data": alert}
        body = msgspec.json.encode(event)
        try:
            async with self._session.post(
                self._url, data=body, headers=self._sign(alert, body), allow_redirects=False
            ) as response:
                _check(response)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Undelivered(type(error).__name__) from None  # Its text may quote the address.

    def _sign(self, alert: Alert, body: bytes) -> dict[str, str]:
        """Each attempt is signed afresh, because receivers refuse an old timestamp."""
        now = datetime.now(UTC)
        message_id = delivery_id(alert)
        return {
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message_id, now, body.decode()),
        }

    async def close(self) -> None:
        await self._session.close()


def _check(response: aiohttp.ClientResponse) -> None:
    if 200 <= response.status < 300:
        return
    if response.status == HTTPStatus.GONE:
        raise Gone
    failure = Refused if response.status in OBJECTIONS else Undelivered
    raise failure(f"HTTP {response.status}", _seconds(response.headers.get("Retry-After", "0")))


def _seconds(retry_after: str) -> float:
    """The header holds either a number of seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return 0
