"""The real server around an invented store."""

from contextlib import asynccontextmanager

import aiohttp

from stream.web.server import serve
from tests.stream.sinks.invented import services_for


@asynccontextmanager
async def serving(*alerts, **settings):
    """Yields a client of the server, and the services behind it."""
    services = services_for(**settings)
    services.store.add_alerts(alerts)
    async with serve(services) as url, aiohttp.ClientSession(url) as client:
        yield client, services
    services.store.close()


async def status_of(client, path, method="GET", **request):
    async with client.request(method, path, allow_redirects=False, **request) as response:
        return response.status


async def json_at(client, path):
    async with client.get(path, raise_for_status=True) as response:
        return await response.json()


async def text_at(client, path):
    async with client.get(path, raise_for_status=True) as response:
        return await response.text()
