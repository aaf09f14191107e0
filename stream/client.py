"""Talk to a running daemon over HTTP."""

from collections.abc import Sequence
from typing import Any, Self

import aiohttp
import msgspec

from detectors.errors import InputError
from stream.messages import DeadLetter
from stream.settings import Settings
from stream.topics import Topic
from stream.web.guard import LARGEST_REQUEST

_encoder = msgspec.json.Encoder()


class DaemonClient:
    def __init__(self, url: str, settings: Settings) -> None:
        self._url = (url if "://" in url else f"http://{url}").rstrip("/")
        token = settings.token
        headers = {"Authorization": f"Bearer {token.get_secret_value()}"} if token else {}
        # A busy daemon answers late on purpose, so only connecting has a deadline.
        self._session = aiohttp.ClientSession(
            headers=headers, timeout=aiohttp.ClientTimeout(sock_connect=10)
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def submit(self, topic: Topic, items: Sequence[Any]) -> None:
        for body in _bodies(items):
            await self._ask("POST", f"/api/{topic.name}", body)

    async def dead_letters(self, letters: Sequence[DeadLetter]) -> None:
        for body in _bodies(letters):
            await self._ask("POST", "/api/dead-letters", body)

    async def list_dead_letters(self) -> list[DeadLetter]:
        answer = await self._ask("GET", "/api/dead-letters")
        return msgspec.json.decode(answer, type=list[DeadLetter])

    async def resubmit(self, letters: Sequence[DeadLetter]) -> list[DeadLetter]:
        unread = []
        for body in _bodies(letters):
            answer = await self._ask("POST", "/api/dead-letters/resubmit", body)
            unread += msgspec.json.decode(answer, type=list[DeadLetter])
        return unread

    async def _ask(self, method: str, path: str, body: bytes | None = None) -> bytes:
        try:
            async with self._session.request(method, self._url + path, data=body) as response:
                answer = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise InputError(
                f"No answer from {self._url}. Is `tocsin run` up? ({error})"
            ) from error
        if not response.ok:
            said = answer[:500].decode(errors="replace")
            raise InputError(f"{self._url} answered {response.status}: {said}")
        return answer


def _bodies(items: Sequence[Any]) -> list[bytes]:
    """The items as JSON arrays that each fit a request."""
    body = _encoder.encode(items)
    if len(body) <= LARGEST_REQUEST or len(items) == 1:
        return [body] if items else []
    half = len(items) // 2
    return _bodies(items[:half]) + _bodies(items[half:])
