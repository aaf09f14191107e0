"""Feeds and exports: CAP, GeoJSON, CSV, and reviewed evidence as training labels."""

import asyncio
from collections.abc import Callable, Iterable

from aiohttp import web

from detectors.alerts import Alert
from detectors.classify.severity import LEAST_CASUALTIES, LEAST_KILLED
from stream.sinks.cap import as_xml, cap_feed, cap_message
from stream.sinks.exports import as_csv, as_geojson, csv_table
from stream.sinks.log import earlier_alerts
from stream.web import query
from stream.web.context import SERVICES
from stream.web.replies import refusal

LARGEST_EXPORT = 50_000

routes = web.RouteTableDef()


@routes.get("/api/alerts.geojson")
async def geojson(request: web.Request) -> web.Response:
    body = await _export(request, as_geojson)
    return web.Response(body=body, content_type="application/geo+json")


@routes.get("/api/alerts.csv")
async def spreadsheet(request: web.Request) -> web.Response:
    return _csv_download("tocsin-alerts.csv", await _export(request, as_csv))


@routes.get("/api/cap.atom")
async def feed(request: web.Request) -> web.Response:
    store = request.app[SERVICES].store
    newest = query.filtered_log(request, "limit").current(query.limit(request, 100, 1000))
    messages = [
        (alert, earlier_alerts(store, seq, alert), f"cap/{seq}.xml") async for seq, alert in newest
    ]
    return web.Response(body=cap_feed(messages), content_type="application/atom+xml")


@routes.get(r"/api/cap/{seq:[0-9]{1,18}}.xml")
async def message(request: web.Request) -> web.Response:
    store, seq = request.app[SERVICES].store, int(request.match_info["seq"])
    alert = dict(store.alerts_after(seq - 1, limit=1)).get(seq)
    if alert is None:
        return refusal(404, "There is no such alert.")
    body = as_xml(cap_message(alert, earlier_alerts(store, seq, alert)))
    return web.Response(body=body, content_type="application/cap+xml")


@routes.get("/api/labels.csv")
async def labels(request: web.Request) -> web.Response:
    store = request.app[SERVICES].store
    labelled: dict[str, str] = {}
    async for seq, latest in query.filtered_log(request, kind="incident").current(limit=-1):
        if latest.verification in ("confirmed", "dismissed"):
            for text in _texts_reviewed([*earlier_alerts(store, seq, latest), latest]):
                labelled.setdefault(text, _label(latest))
    return _csv_download("tocsin-labels.csv", csv_table(("text", "label"), labelled.items()))


def _texts_reviewed(timeline: list[Alert]) -> Iterable[str]:
    """Posts that were cited after the last review are left out, since nobody judged them."""
    reviews = [n for n, alert in enumerate(timeline, 1) if "review" in alert.changes]
    seen = timeline[: reviews[-1]] if reviews else timeline
    return (post.text for alert in seen for post in alert.evidence if post.text)


def _label(incident: Alert) -> str:
    if incident.verification == "dismissed":
        return "normal"
    killed, wounded = incident.killed or 0, incident.wounded or 0
    return "severe" if killed >= LEAST_KILLED or killed + wounded >= LEAST_CASUALTIES else "attack"


async def _export(request: web.Request, write: Callable[[list[Alert]], bytes]) -> bytes:
    limit = query.limit(request, LARGEST_EXPORT, LARGEST_EXPORT)
    alerts = [alert async for _, alert in query.filtered_log(request, "limit").current(limit)]
    return await asyncio.to_thread(write, alerts)  # A large one must not hold up the next alert.


def _csv_download(name: str, body: bytes) -> web.Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(body=body, content_type="text/csv", charset="utf-8", headers=headers)
