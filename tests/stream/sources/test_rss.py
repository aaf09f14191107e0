from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest
from aiohttp import web
from structlog.testing import capture_logs

from stream.sources import fetch
from tests.stream.sources.harness import drop, serving, until
from tests.stream.sources.payloads import item, rss

OFTEN = {"rss": {"poll_seconds": 0.01}}


class Feed:
    def __init__(self, body):
        self.body, self.faults, self.statuses = body, [], []

    @asynccontextmanager
    async def serving(self):
        async with serving(web.get("/feed", self._get)) as url:
            yield f"rss:{url}/feed?key=private"

    async def _get(self, request):
        fault = self.faults.pop(0) if self.faults else None
        if fault == "drop":
            response = web.StreamResponse(headers={"Content-Length": "9999"})
            await response.prepare(request)
            await response.write(self.body[:-20].encode())
            drop(request)
            return response
        tag = f'"{hash(self.body)}"'
        self.statuses.append(fault or (304 if request.headers.get("If-None-Match") == tag else 200))
        return web.Response(status=self.statuses[-1], text=self.body, headers={"ETag": tag})


async def test_each_new_entry_comes_once_through_faults_and_a_restart(daemon):
    lead = "<description>&lt;p&gt;More &amp;amp; more&lt;/p&gt;</description>"
    first = [item(2, more=lead), item(1, hours_old=1), item(8, hours_old=99), item(9, None)]
    feed = Feed(rss(*first))
    feed.faults = ["drop", 503]
    async with feed.serving() as spec:
        with capture_logs() as logs:
            async with daemon.running(spec, **OFTEN):
                await until(lambda: 304 in feed.statuses)
        feed.body = rss(item(3, None), item(4, hours_old=-50), *first)
        async with daemon.running(spec, **OFTEN):
            await until(lambda: len(daemon.got) >= 4)
    assert daemon.texts[:2] == ["Post 1", "Post 2\nMore & more"]
    assert sorted(daemon.texts[2:]) == ["Post 3", "Post 4"]
    assert all(post.created_at <= datetime.now(UTC) for post in daemon.got)
    assert "HTTP 503" in str(logs)
    assert "private" not in str([logs, daemon.health, daemon.got])


async def test_atom(daemon):
    now = datetime.now(UTC).replace(microsecond=0)
    entries = "".join(
        f'<entry><id>{link}</id><title>Café</title><link href="{link}"/>'
        f"<updated>{now.isoformat()}</updated></entry>"
        for link in ("https://news.example/1", "javascript:alert(1)")
    )
    feed = Feed(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>')
    async with feed.serving() as spec, daemon.running(spec):
        await until(lambda: daemon.got)
    assert {(post.text, post.created_at, post.source, post.url) for post in daemon.got} == {
        ("Café", now, "rss", "https://news.example/1"),
        ("Café", now, "rss", None),
    }


@pytest.mark.parametrize(
    ("body", "problem"),
    [("<html>Sign in</html>", "does not serve RSS"), ("x" * 2000, "larger than")],
    ids=["a page", "too big"],
)
async def test_what_is_not_a_feed_is_a_silence_until_mended(daemon, monkeypatch, body, problem):
    monkeypatch.setattr(fetch, "MAX_BODY_BYTES", 1000)
    feed = Feed(body)
    async with feed.serving() as spec, daemon.running(spec, silent_after_seconds=1, **OFTEN):
        await until(lambda: daemon.raised)
        feed.body = rss(item(1))
        await until(lambda: daemon.got and len(daemon.raised) > 1)
    assert daemon.states[:2] == ["silent", "recovered"]
    assert problem in daemon.raised[0].reason


async def test_a_body_is_never_taken_for_the_name_of_a_file(daemon, tmp_path):
    (tmp_path / "local.xml").write_text(rss(item(1)))
    async with Feed(str(tmp_path / "local.xml")).serving() as spec, daemon.running(spec):
        await until(lambda: any(health.problem for health in daemon.health.values()))
    assert not daemon.got
