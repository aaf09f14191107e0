"""Bind the port and mount the routes behind the guard."""

import errno
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from detectors.errors import InputError
from stream.services import Services
from stream.web import api, feeds, health, intake, live, page, sign_in
from stream.web.address import base_url, is_loopback
from stream.web.context import SERVICES
from stream.web.guard import LARGEST_REQUEST, add_headers, guard

SHUTDOWN_SECONDS = 5  # For requests under way.


@asynccontextmanager
async def serve(services: Services) -> AsyncIterator[str]:
    """Serve while the block runs, and yield the base URL."""
    host, port = services.settings.host, services.settings.port
    if not is_loopback(host) and not services.settings.token:
        raise InputError(
            f"Other machines could reach {host or 'every address'}, so it needs a token. "
            "Set TOCSIN_TOKEN to a long random string, or bind 127.0.0.1."
        )
    runner = web.AppRunner(_build(services), access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        await _listen(runner, host, port)
        yield base_url(*runner.addresses[0][:2])
    finally:
        await runner.cleanup()


def _build(services: Services) -> web.Application:
    app = web.Application(middlewares=[guard], client_max_size=LARGEST_REQUEST)
    app[SERVICES] = services
    app.on_response_prepare.append(add_headers)
    app.add_routes(health.routes)
    if services.settings.role != "worker":
        for module in (api, feeds, intake, live, page, sign_in):
            app.add_routes(module.routes)
        app.on_shutdown.append(live.end_streams)
        app[live.STREAMS] = set()
    return app


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop what holds it, or choose another with --port."
            ) from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None
