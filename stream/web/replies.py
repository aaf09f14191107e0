"""JSON answers."""

import msgspec
from aiohttp import web


def reply(value: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(value)
    return web.Response(body=body, status=status, content_type="application/json")


def refusal(status: int, message: str) -> web.Response:
    return reply({"error": message}, status)
