"""How a route reaches the daemon: `request.app[SERVICES]`."""

from aiohttp import web

from stream.services import Services

SERVICES = web.AppKey("services", Services)
