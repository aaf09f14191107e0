"""A geocoding service on loopback that answers as Nominatim's /search does."""

import asyncio
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer


class MockNominatim:
    """Its places are invented."""

    def __init__(self):
        self.points = {"Zorvaki": (11.9, 13.3), "Quorvath": (48.9, 2.4)}
        self.queries = []
        self.status = 200
        self.answering = asyncio.Event()
        self.answering.set()
        self.options = {}

    async def search(self, request):
        self.queries.append(request.query["q"])
        await self.answering.wait()
        point = self.points.get(request.query["q"].split(",")[0])
        found = [{"lat": str(point[0]), "lon": str(point[1]), "display_name": "x"}] if point else []
        return web.json_response(found, status=self.status)


@asynccontextmanager
async def mock_nominatim():
    service, app = MockNominatim(), web.Application()
    app.router.add_get("/search", service.search)
    async with TestServer(app) as server:
        service.options = {"domain": f"127.0.0.1:{server.port}", "scheme": "http"}
        yield service
        service.answering.set()
