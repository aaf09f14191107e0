import json
from contextlib import asynccontextmanager

from aiohttp import web

from tests.stream.sources.harness import drop, serving, stay_open, until
from tests.stream.sources.payloads import status

OPTIONS = {"mastodon": {"token": "secret"}}


def event(name, payload):
    data = payload if isinstance(payload, str) else json.dumps(payload)
    return f"event: {name}\ndata: {data}\n\n".encode()


class Server:
    """Each connection gets one script. All but the last end in a dropped connection."""

    def __init__(self, *scripts, timeline=()):
        self.scripts, self.timeline = list(scripts), timeline
        self.connections = 0

    @asynccontextmanager
    async def serving(self):
        # Like the large servers, it streams from another origin.
        async with (
            serving(web.get("/api/v1/streaming/public", self._stream)) as self._streaming,
            serving(
                web.get("/api/v2/instance", self._instance),
                web.get("/api/v1/timelines/public", self._timeline),
            ) as url,
        ):
            yield f"mastodon:{url}"

    async def _instance(self, request):
        urls = {"streaming": self._streaming.replace("http", "ws")}
        return web.json_response({"configuration": {"urls": urls}})

    async def _timeline(self, request):
        newer = [
            found for found in self.timeline if int(found["id"]) > int(request.query["min_id"])
        ]
        return web.json_response(newer[: int(request.query["limit"])][::-1])

    async def _stream(self, request):
        self.connections += 1
        if request.headers.get("Authorization") != "Bearer secret":
            return web.json_response({"error": "Invalid access token"}, status=401)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write(b":)\n" + self.scripts.pop(0))
        if not self.scripts:
            await stay_open(response, b":thump\n")
        drop(request)
        return response


async def test_a_dropped_connection_is_made_up_from_the_timeline(daemon):
    server = Server(
        event("update", status(1)) + b"event: delete\ndata: 1",  # Cut in the middle of an id.
        event("update", "{broken")
        + event("update", status(50))
        + event("update", status(51, visibility="private"))
        + event("status.update", status(1, content="Edited"))
        + event("filters_changed", "undefined")
        + event("delete", "2"),
        timeline=[status(number) for number in range(1, 51)],
    )
    async with server.serving() as spec, daemon.running(spec, **OPTIONS):
        await until(lambda: any(post.deleted for post in daemon.got))
    assert daemon.texts == [*(f"Post {number}" for number in range(1, 51)), "Edited", ""]
    assert [post.id for post in daemon.got[-2:]] == [post.id for post in daemon.got[:2]]


async def test_a_post_that_two_servers_show_comes_once(daemon):
    shared = status(1)
    one = Server(event("update", shared) + event("update", status(2)))
    other = Server(event("update", shared | {"id": "901"}) + event("update", status(3)))
    tokens = {"tokens": {"127.0.0.1": "secret"}}
    async with one.serving() as a, other.serving() as b, daemon.running(a, b, mastodon=tokens):
        await until(lambda: {"Post 2", "Post 3"} <= set(daemon.texts))
    assert sorted(daemon.texts) == ["Post 1", "Post 2", "Post 3"]


async def test_a_bad_token_stops_it_with_an_alert(daemon):
    server = Server()
    async with server.serving() as spec, daemon.running(spec, mastodon={"token": "wrong"}):
        await until(lambda: daemon.raised)
    assert "HTTP 401: check the token" in daemon.raised[0].reason
    assert server.connections == 1


async def test_heartbeats_alone_do_not_pass_for_calm(daemon):
    options = {"token": "secret", "quiet_minutes": 0.005}
    async with Server(b"").serving() as spec, daemon.running(spec, mastodon=options):
        await until(lambda: daemon.raised)
    assert "sent no post" in daemon.raised[0].reason
