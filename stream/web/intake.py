"""Take posts and events over HTTP. The answer comes when they are durable, and not before."""

import asyncio
import codecs
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache

import msgspec
import structlog
from aiohttp import web

from detectors.errors import InputError
from stream.decoding import dead_letter, decode
from stream.messages import DeadLetter
from stream.publisher import SLICE
from stream.services import Publisher
from stream.topics import INPUTS, Topic
from stream.web.context import SERVICES
from stream.web.replies import reply

log = structlog.get_logger()
routes = web.RouteTableDef()

MAX_RECORDS = 500_000
MAX_COMMAS = 6 * MAX_RECORDS  # Bounds an array's length before any memory is spent on it.
TOO_MANY = f"A request may hold {MAX_RECORDS:,} records at most. Send it in parts."
REJECTS_LISTED = 100
UPLOAD_SECONDS = 60
REQUESTS_AT_ONCE = 4


@routes.post("/api/{topic:posts|events}")
async def take(request: web.Request) -> web.Response:
    topic = INPUTS[request.match_info["topic"]]
    publish = request.app[SERVICES].publish
    accepted, letters = 0, list[DeadLetter]()
    async with _body(request) as body:
        numbered = _records(body)
        for start in range(0, len(numbered), SLICE):
            taken, unread = await _take_slice(publish, topic, numbered[start : start + SLICE])
            accepted += taken
            letters += unread[: REJECTS_LISTED - len(letters)]
    answer = {
        "accepted": accepted,
        "rejected": len(numbered) - accepted,
        "errors": [f"{letter.origin}: {letter.reason}" for letter in letters],
    }
    return reply(answer, 200 if accepted or not letters else 400)


async def _take_slice(
    publish: Publisher, topic: Topic, numbered: Sequence[tuple[int, bytes]]
) -> tuple[int, list[DeadLetter]]:
    items, rejects = decode(topic, [value for _, value in numbered])
    refused = [(*numbered[reject.where], reject.reason) for reject in rejects]
    letters = [dead_letter(topic, f"HTTP, record {n}", why, value) for n, value, why in refused]
    await publish.dead_letters(letters)
    await publish.submit(topic, items)
    return len(numbered) - len(letters), letters


def _records(body: bytes) -> list[tuple[int, bytes]]:
    """Number the records of a JSON array, of JSON Lines, or of one JSON object."""
    body = body.removeprefix(codecs.BOM_UTF8)
    try:
        whole = msgspec.json.decode(body, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        values = body.rstrip().split(b"\n", MAX_RECORDS)
    else:
        is_array = body.lstrip().startswith(b"[")
        if is_array and body.count(b",") > MAX_COMMAS:
            raise InputError(TOO_MANY)
        parts = msgspec.json.decode(whole, type=list[msgspec.Raw]) if is_array else [whole]
        values = [bytes(part) for part in parts[: MAX_RECORDS + 1]]
    if len(values) > MAX_RECORDS:
        raise InputError(TOO_MANY)
    return [(number, value) for number, value in enumerate(values, 1) if value.strip()]


@routes.get("/api/dead-letters")
async def list_dead_letters(request: web.Request) -> web.Response:
    return reply(list(request.app[SERVICES].store.dead_letters()))


@routes.post("/api/dead-letters")
async def add_dead_letters(request: web.Request) -> web.Response:
    """For the rows that a replay could not read in its file."""
    async with _body(request) as body:
        await request.app[SERVICES].publish.dead_letters(letters := _letters(body))
    return reply({"accepted": len(letters)})


@routes.post("/api/dead-letters/resubmit")
async def resubmit(request: web.Request) -> web.Response:
    async with _body(request) as body:
        return reply(await request.app[SERVICES].publish.resubmit(_letters(body)))


def _letters(body: bytes) -> list[DeadLetter]:
    try:
        return msgspec.json.decode(body, type=list[DeadLetter])
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"Send a JSON array of dead letters: {error}") from error


@lru_cache(1)
def _turns(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    """Further requests wait with their bodies unread: overload costs time, and not memory."""
    return asyncio.Semaphore(REQUESTS_AT_ONCE)


@asynccontextmanager
async def _body(request: web.Request) -> AsyncIterator[bytes]:
    """Wait for a turn, and read the body. A failure within becomes a 503, to be tried again."""
    async with _turns(asyncio.get_running_loop()):
        async with asyncio.timeout(UPLOAD_SECONDS):
            body = await request.read()
        try:
            yield body
        except InputError:
            raise
        except Exception as error:
            log.exception("intake failed")
            why = f"Not all of it was stored ({error!r}). Send it again; repeats are harmless."
            raise web.HTTPServiceUnavailable(
                text=msgspec.json.encode({"error": why}).decode(), content_type="application/json"
            ) from error
