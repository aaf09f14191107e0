"""Routes for supervisors and Prometheus."""

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from stream.web.context import SERVICES
from stream.web.replies import refusal, reply

routes = web.RouteTableDef()


@routes.get("/healthz")
async def alive(request: web.Request) -> web.Response:
    return reply({"status": "ok"})


@routes.get("/readyz")
async def ready(request: web.Request) -> web.Response:
    if request.app[SERVICES].ready():
        return reply({"status": "ready"})
    return refusal(503, "The broker is out of reach, or batches are failing. See the log.")


@routes.get("/metrics")
async def metrics(request: web.Request) -> web.Response:
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})
