import io
import socket

import pytest

from detectors.errors import InputError
from stream.web import sign_in
from stream.web.guard import LARGEST_REQUEST
from stream.web.server import serve
from tests.stream.sinks.invented import incident, services_for
from tests.stream.web.serving import serving, status_of

TOKEN = "an-invented-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
READS = ["/", "/static/js/main.js", "/metrics", "/api/status", "/api/alerts/stream"]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
async def test_an_open_address_needs_a_token(host):
    with pytest.raises(InputError, match="TOCSIN_TOKEN"):
        async with serve(services_for(host=host)):
            pass


async def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} is in use"):
            async with serve(services_for(port=port)):
                pass


async def test_a_worker_serves_only_its_health():
    async with serving(role="worker") as (client, _):
        found = [await status_of(client, path) for path in ("/metrics", "/", "/api/alerts")]
    assert found == [200, 404, 404]


async def test_only_the_probes_are_open_without_the_token():
    async with serving(token=TOKEN) as (client, _):
        for path in READS:
            assert await status_of(client, path) == 401
            assert await status_of(client, path, headers={"Authorization": "Bearer é"}) == 401
            assert await status_of(client, path, headers=BEARER) == 200
        assert await status_of(client, "/api/posts", "POST", data="[]") == 401
        assert [await status_of(client, path) for path in ("/healthz", "/readyz")] == [200, 200]


async def session_cookie(client):
    async with client.post("/sign-in", data={"token": TOKEN}, allow_redirects=False) as response:
        return response.cookies[sign_in.COOKIE]


async def test_a_browser_trades_the_token_for_a_cookie_that_expires(monkeypatch):
    async with serving(token=TOKEN) as (client, _):

        async def status_with(value):
            return await status_of(client, "/", headers={"Cookie": f"{sign_in.COOKIE}={value}"})

        assert await status_of(client, "/sign-in", "POST", data={"token": "wrong"}) == 401
        cookie = await session_cookie(client)
        assert cookie["httponly"] and TOKEN not in cookie.value
        assert await status_with(cookie.value) == 200
        assert await status_with(f"9{cookie.value}") == await status_with("x") == 401
        monkeypatch.setattr(sign_in, "SESSION_SECONDS", -1)
        assert await status_with((await session_cookie(client)).value) == 401


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("rebound.example", 403),
        ("127.0.0.1.rebound.example", 403),
    ],
)
async def test_only_loopback_names_are_answered_without_a_token(host, expected):
    async with serving() as (client, _):
        assert await status_of(client, "/api/status", headers={"Host": host}) == expected


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
async def test_other_sites_can_neither_read_nor_post(headers):
    async with serving(incident()) as (client, services):
        for path in READS:
            assert await status_of(client, path, headers=headers) == 403
        for path in ("/api/posts", "/api/incidents/i1/review", "/sign-in"):
            verdict = {"verdict": "dismissed"}
            assert await status_of(client, path, "POST", json=verdict, headers=headers) == 403
    assert not services.publish.mock_calls


async def test_another_site_may_link_to_the_page_but_not_to_the_data():
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    async with serving() as (client, _):
        assert await status_of(client, "/api/alerts.csv", headers=link) == 403
        async with client.get("/", headers=link) as page:
            assert page.status == 200
            assert "default-src 'none'" in page.headers["Content-Security-Policy"]
            assert "unsafe" not in page.headers["Content-Security-Policy"]


async def test_only_the_dashboards_own_files_are_served():
    async with serving() as (client, _):
        assert await status_of(client, "/static/..%2Fsign_in.html") == 404


@pytest.mark.parametrize("compress", [None, "deflate"])
async def test_a_request_past_the_limit_is_refused(compress):
    async with serving() as (client, _):
        body = io.BytesIO(b" " * (LARGEST_REQUEST + 1))
        async with client.post("/api/posts", data=body, compress=compress) as response:
            assert response.status == 413
            assert "32 MB" in (await response.json())["error"]
