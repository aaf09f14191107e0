"""Alerts as server-sent events, which resume from the last id."""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
from aiohttp import web

from stream.sinks.log import FilteredLog
from stream.web import query
from stream.web.context import SERVICES

HEARTBEAT_SECONDS = 15
STALL_SECONDS = 60  # A client that takes nothing for this long is dropped. It can resume.

STREAMS = web.AppKey("streams", set[asyncio.Task[Any]])

routes = web.RouteTableDef()


@routes.get("/api/alerts/stream", allow_head=False)
async def stream_alerts(request: web.Request) -> web.StreamResponse:
    alerts = query.filtered_log(request, "after")
    alerts.cursor = _starting_point(request)
    # The second header stops nginx from holding events back.
    headers = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
    response = web.StreamResponse(headers=headers)
    request.app[STREAMS].add(request.task)
    try:
        await response.prepare(request)
        await _send(alerts, response)
    except (ConnectionError, TimeoutError):
        pass
    finally:
        request.app[STREAMS].discard(request.task)
        if request.transport:
            request.transport.abort()  # A polite close would wait for a stalled client to read.
    return response


async def end_streams(app: web.Application) -> None:
    """A stream never ends by itself, so shutdown would otherwise wait for it."""
    for task in app[STREAMS]:
        task.cancel()


def _starting_point(request: web.Request) -> int:
    newest = request.app[SERVICES].store.last_seq()
    asked = request.headers.get("Last-Event-ID") or request.query.get("after")
    after = query.whole_number(asked, "after") if asked else newest
    # An id from the future was given by another store, so everything in this one is news.
    return after if after <= newest else 0


async def _send(alerts: FilteredLog, response: web.StreamResponse) -> None:
    """Each write waits for the client, so the backlog stays in the store and not in memory."""
    await response.write(b"retry: 2000\nid: %d\n\n" % alerts.cursor)
    while True:
        events = [
            b"id: %d\ndata: %b\n\n" % (seq, msgspec.json.encode(alert))
            for seq, alert in alerts.read()
        ]
        async with asyncio.timeout(STALL_SECONDS):
            await response.write(b"".join(events) or b": alive\n\n")
        with suppress(TimeoutError):
            async with asyncio.timeout(HEARTBEAT_SECONDS):
                await alerts.wait()
