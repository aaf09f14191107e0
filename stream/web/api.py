"""The JSON API behind the dashboard."""

from datetime import UTC, datetime

import msgspec
import structlog
from aiohttp import web

from detectors.alerts import Verdict
from detectors.errors import InputError
from stream.messages import Review
from stream.services import Services
from stream.sinks.outbox import saved_progress
from stream.web import query
from stream.web.context import SERVICES
from stream.web.replies import refusal, reply

DEAD_LETTERS_SHOWN = 10
NO_SUCH_INCIDENT = "There is no such incident."

log = structlog.get_logger()
routes = web.RouteTableDef()


class ReviewRequest(msgspec.Struct):
    verdict: Verdict


@routes.get("/api/alerts")
async def alerts(request: web.Request) -> web.Response:
    """The log in arrival order, a page at a time."""
    reader = query.filtered_log(request, "after", "limit")
    reader.cursor = query.whole_number(request.query.get("after", "0"), "after")
    limit = query.limit(request, 500, 2000)
    found = reader.read(limit)
    while len(found) < limit and not reader.caught_up:
        await reader.wait()
        found += reader.read(limit - len(found))
    page = [alert for _, alert in found]
    return reply({"alerts": page, "after": reader.cursor, "more": not reader.caught_up})


@routes.get("/api/current")
async def current(request: web.Request) -> web.Response:
    return await _newest(request, "alerts")


@routes.get("/api/incidents")
async def incidents(request: web.Request) -> web.Response:
    return await _newest(request, "incidents", kind="incident")


async def _newest(request: web.Request, key: str, **fixed: str) -> web.Response:
    # Taken first, so that a stream which starts from it misses nothing.
    after = request.app[SERVICES].store.last_seq()
    newest = query.filtered_log(request, "limit", **fixed).current(query.limit(request, 500, 5000))
    return reply({key: [alert async for _, alert in newest], "after": after})


@routes.get("/api/incidents/{id}")
async def incident(request: web.Request) -> web.Response:
    timeline = request.app[SERVICES].store.timeline(request.match_info["id"])
    return reply({"timeline": timeline}) if timeline else refusal(404, NO_SUCH_INCIDENT)


@routes.post("/api/incidents/{id}/review")
async def review(request: web.Request) -> web.Response:
    services = request.app[SERVICES]
    try:
        verdict = msgspec.json.decode(await request.read(), type=ReviewRequest).verdict
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise InputError('Send {"verdict": "confirmed"} or {"verdict": "dismissed"}.') from None
    timeline = services.store.timeline(request.match_info["id"])
    if not timeline:
        return refusal(404, NO_SUCH_INCIDENT)
    if survivor := timeline[-1].merged_into:
        return refusal(409, f"It was merged into incident {survivor}. Review that one.")
    try:
        await services.publish.review(Review(timeline[-1], verdict))
    except Exception:
        log.exception("review failed")
        return refusal(503, "The verdict could not be stored. Try again; a repeat is harmless.")
    return reply({"verdict": verdict}, status=202)


@routes.get("/api/results/{name}")
async def result(request: web.Request) -> web.Response:
    store = request.app[SERVICES].store
    found = store.result(request.match_info["name"])
    if found is None:
        return refusal(404, "The batch worker has no result of that name yet.")
    rehearsed = "SELECT 1 FROM events WHERE instr(event, CAST('\"exercise\":' AS BLOB)) LIMIT 1"
    fields = msgspec.structs.asdict(found)
    del fields["model"]  # Large, and of use only to the agents.
    response = reply(fields | {"exercise": bool(store.db.execute(rehearsed).fetchone())})
    response.enable_compression()
    return response


@routes.get("/api/status")
async def status(request: web.Request) -> web.Response:
    services = request.app[SERVICES]
    return reply(
        {
            "now": datetime.now(UTC),
            "ready": services.ready(),
            "transport": "kafka" if services.settings.broker else "embedded",
            "sources": list(services.sources.values()),
            "lag": services.lag(),
            "events": services.store.count_events(),
            "dead_letters": _dead_letters(services),
            "batch": _batch(services),
            "subscriptions": [
                _subscription(services, each.name) for each in services.settings.subscriptions
            ],
        }
    )


def _dead_letters(services: Services) -> dict[str, object]:
    shown = ("id", "topic", "origin", "reason", "time")
    letters = services.store.dead_letters(DEAD_LETTERS_SHOWN)
    return {
        "count": services.store.count_dead_letters(),
        "newest": [{field: getattr(letter, field) for field in shown} for letter in letters],
    }


def _batch(services: Services) -> dict[str, object] | None:
    batch = services.store.result("batch")
    if batch is None:
        return None
    return {
        "last_run": batch.computed_at,
        "next_run": batch.model.get("next_run"),
        "runs": batch.tables.get("runs", []),
    }


def _subscription(services: Services, name: str) -> dict[str, object]:
    progress = saved_progress(services.store, name)
    return {"name": name, "pending": progress.pending(services.store), "problem": progress.problem}
