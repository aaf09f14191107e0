"""The dashboard in a real, headless Chromium."""

import asyncio
import json
import socket
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest
from playwright.async_api import async_playwright, expect
from yarl import URL

from stream.messages import Result
from stream.services import SourceHealth
from stream.web.server import serve
from tests.programs import need
from tests.stream.sinks.invented import LIMA, NOON, incident, post, services_for, update

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "<img src=x onerror=alert(1)><b>now</b>"
INVENTED_POSTS = [
    "BREAKING: bomb explodes at a market in Lyon, several people injured",
    "Huge explosion in Lyon just now, police say it was a bomb attack",
    "Bomb blast in central Lyon, at least 3 killed and 12 wounded",
    "Ambulances rushing to the scene after a bomb went off in Lyon",
    "Witnesses in Lyon describe a bombing near the station, many casualties",
    "Police confirm explosion in Lyon was a terrorist attack, 3 dead",
    "Lyon bombing: hospitals are treating dozens of wounded people",
    "Suicide bomber attacks crowd in Lyon, officials report deaths",
]
INVENTED_TABLES = {
    "rank": {"ranks": [{"kind": "group", "name": MARKUP, "score": 0.2}]},
    "links": {
        "links": [
            {"relation": "city", "group": "G", "other": "Lyon", "score": 0.5, "because": MARKUP}
        ]
    },
    "risk": {
        "risk": [{"group": MARKUP, "quarter": "2026Q2", "risk": 0.7, "level": "high"}],
        "history": [{"group": MARKUP, "quarter": f"2025Q{n}", "attacks": n} for n in (1, 2, 3)],
        "spectrum": [{"group": MARKUP, "period_years": n, "power": 1 / n} for n in (1, 2, 4)],
    },
    "grades": {
        "counts": [{"grade": 1, "events": 1}],
        "map": [{"id": "e", "date": "2026-02-01", "city": MARKUP, "lat": 4, "lon": 4, "grade": 1}],
    },
    "types": {"types": [{"id": MARKUP, "attack_type": "Bombing", "probability": 0.9}]},
}

expect.set_options(timeout=30_000)


@pytest.fixture
async def page():
    """A page on which any script error, dialog or breach of the content policy fails the test."""
    chromium, faults = need("chromium"), []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = await browser.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
        await browser.close()
    assert not faults


def tocsin(*arguments):
    return asyncio.create_subprocess_exec(sys.executable, "-m", "tocsin", *map(str, arguments))


@asynccontextmanager
async def real_daemon(folder):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    daemon = await tocsin("run", "--port", port, "--data-dir", folder)
    try:
        async with aiohttp.ClientSession() as client:
            while not await is_ready(client, url):
                assert daemon.returncode is None
                await asyncio.sleep(0.2)
        yield url
    finally:
        if daemon.returncode is None:
            daemon.terminate()
        await daemon.wait()


async def is_ready(client, url):
    try:
        async with client.get(f"{url}/readyz") as response:
            return response.ok
    except aiohttp.ClientConnectionError:
        return False


def write_recording(path):
    posts = (
        {
            "id": str(n),
            "created_at": (NOON + timedelta(seconds=20 * n)).isoformat(),
            "author": f"invented{n}",
            "text": f"{text} {MARKUP}",
        }
        for n, text in enumerate(INVENTED_POSTS)
    )
    path.write_text("\n".join(map(json.dumps, posts)))
    return path


async def test_a_replayed_incident_appears_live_and_is_dismissed(page, tmp_path):
    async with real_daemon(tmp_path / "data") as url:
        await page.goto(url)
        await expect(page.get_by_text("No incidents yet")).to_be_visible()
        replay = await tocsin("replay", write_recording(tmp_path / "posts.jsonl"), "--url", url)
        assert await replay.wait() == 0

        row = page.locator("a.alert", has_text="Lyon")
        await expect(row).to_contain_text("Exercise")
        await row.click()
        await expect(page.locator("blockquote").first).to_contain_text(MARKUP)
        await expect(page.locator("blockquote *")).to_have_count(0)

        await page.get_by_role("button", name="Dismiss").click()
        await expect(page.locator(".timeline")).to_contain_text("Dismissed by an analyst")
        await page.get_by_role("link", name="All incidents").click()
        await expect(page.get_by_text("Nothing matches")).to_be_visible()
        async with page.expect_download() as download:
            await page.get_by_role("link", name="Training labels").click()
        labels = (await (await download.value).path()).read_text().splitlines()
    assert labels[0] == "text,label"
    assert labels[1:] and all(line.endswith(",normal") for line in labels[1:])


async def test_every_view_fits_a_phone_and_shows_stale_data(page):
    services = services_for(token="invented")
    services.sources["rss"] = SourceHealth("rss", silent=True, problem=MARKUP)
    cited = [post("p1", "x" * 300, url="javascript:alert(1)"), post("p2", url="https://a.example")]
    services.store.add_alerts([incident(headline=MARKUP, evidence=cited)])
    services.store.put_results(
        [
            Result(name=name, revision="1", computed_at=datetime.now(UTC), tables=tables)
            for name, tables in INVENTED_TABLES.items()
        ]
    )
    await page.set_viewport_size({"width": 360, "height": 740})
    async with serve(services) as url:
        await page.goto(url)
        await page.get_by_label("Token").fill("invented")
        await page.keyboard.press("Enter")
        await expect(page.locator("a.alert")).to_be_visible()
        for view in ("health", *(f"analysis/{name}" for name in INVENTED_TABLES), "incident/i1"):
            await page.goto(f"{url}/#/{view}")
            await expect(page.locator("main")).to_contain_text(MARKUP)
            await expect(page.locator("#banners")).to_contain_text("Stale data")
            assert await page.evaluate("document.documentElement.scrollWidth") == 360, view
        await expect(page.locator(".posts a")).to_have_attribute("href", "https://a.example/")


async def test_the_list_follows_filters_keys_and_a_restart(page):
    services = services_for()
    in_lima = incident(2, place=LIMA, headline="Explosion reported in Lima")
    services.store.add_alerts([incident(1, severity="minor"), in_lima])
    rows = page.locator("a.alert")
    async with serve(services) as url:
        await page.goto(url)
        await expect(rows).to_contain_text(["Lima", "Lyon"])
        await rows.last.focus()
        services.store.add_alerts([update(3, of=1, severity="extreme")])
        await expect(rows).to_contain_text(["Lyon", "Lima"])
        await expect(rows.first).to_be_focused()
        await page.get_by_label("Country").select_option("PE")
        await expect(rows).to_have_count(1)
    await expect(page.locator("#banners")).to_contain_text("Connection lost")

    services.store.add_alerts([incident(4, place=LIMA, severity="extreme", headline="Meanwhile")])
    async with serve(services_for(services.store, port=URL(url).port)):
        await expect(rows).to_have_count(2)
        await expect(page.locator("#banners")).to_be_empty()
        await rows.first.press("Enter")
        await expect(page.get_by_role("heading", level=1)).to_have_text("Meanwhile")
        await page.go_back()
        await expect(rows.first).to_be_focused()
