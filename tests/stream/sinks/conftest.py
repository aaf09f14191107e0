import asyncio
import json
from contextlib import closing

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from stream.store import Store


class Receiver:
    """Records what it accepts. `faults` holds its next answers: a status, "drop" or "hang"."""

    def __init__(self):
        self.url, self.faults, self.refuses = "", [], set()
        self.attempts, self.accepted = [], []

    @property
    def ids(self):
        return [json.loads(body)["data"]["id"] for _, body in self.accepted]

    async def answer(self, request):
        received = (request.headers, await request.read())
        self.attempts.append(received)
        if request.headers.get("webhook-id") in self.refuses:
            return web.Response(status=422)
        fault = self.faults.pop(0) if self.faults else None
        if fault is None:
            self.accepted.append(received)
            return web.Response(text="ok")
        if fault == "hang":
            await asyncio.Event().wait()
        if fault == "drop":
            request.transport.abort()
            return web.Response()
        return web.Response(status=fault, headers={"Location": f"{self.url}/elsewhere"})


async def _listening():
    receiver = Receiver()
    async with RawTestServer(receiver.answer) as server:
        receiver.url = f"http://127.0.0.1:{server.port}"
        yield receiver


receiver = pytest.fixture(_listening, name="receiver")
other_receiver = pytest.fixture(_listening, name="other_receiver")


@pytest.fixture
def store():
    with closing(Store(":memory:")) as store:
        yield store
