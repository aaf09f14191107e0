"""A daemon's services in miniature, and what the local servers share."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

from stream.lifetime import Tasks
from stream.services import Services
from stream.settings import Settings
from stream.sources.runner import run_sources
from stream.store import Store


class Daemon:
    """Keeps what the sources publish. Its store outlives each `running`, as on a restart."""

    def __init__(self):
        self.store = Store(":memory:")
        self.got, self.raised = [], []
        self.broken = False
        self.attempts = 0

    async def posts(self, posts):
        self.attempts += 1
        if self.broken:
            raise ConnectionError("The broker is down.")
        self.got += posts

    async def alerts(self, alerts):
        self.raised += alerts

    @property
    def texts(self):
        return [post.text for post in self.got]

    @property
    def states(self):
        return [alert.details["state"] for alert in self.raised]

    @asynccontextmanager
    async def running(self, *specs, **options):
        services = Services(Settings(sources={"enabled": specs, **options}), self.store, self)
        self.health = services.sources
        async with Tasks() as tasks:
            await tasks.start(run_sources(services))
            yield


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


@asynccontextmanager
async def serving(*routes):
    app = web.Application()
    app.add_routes(routes)
    async with TestServer(app) as server:
        yield str(server.make_url("")).rstrip("/")


def drop(request):
    """Cut the connection without a goodbye, once what was written has gone out."""
    request.transport.close()


async def stay_open(response, heartbeat):
    while True:
        await response.write(heartbeat)
        await asyncio.sleep(0.02)
