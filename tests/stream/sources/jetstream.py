"""A local Jetstream."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web

from tests.stream.sources.harness import drop, serving


class Jetstream:
    def __init__(self, *frames, drop_after=None):
        self.frames, self.drop_after = list(frames), drop_after
        self.queries = []

    @asynccontextmanager
    async def serving(self):
        async with serving(web.get("/subscribe", self._subscribe)) as url:
            yield "bluesky:" + url.replace("http", "ws")

    async def _subscribe(self, request):
        self.queries.append(dict(request.query))
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        sending = asyncio.create_task(self._send(request, socket))
        try:
            await socket.receive()
        finally:
            sending.cancel()
        return socket

    async def _send(self, request, socket):
        cursor, sent = int(request.query.get("cursor", 0)), 0
        while True:
            for frame in self.frames[sent:]:
                sent += 1
                if frame["time_us"] >= cursor:  # A cursor is inclusive.
                    await socket.send_json(frame)
                if sent == self.drop_after:
                    self.drop_after = None
                    drop(request)
                    return
            await asyncio.sleep(0.01)
