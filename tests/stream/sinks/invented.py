"""Invented alerts, and a stand-in for the daemon around them."""

import asyncio
import base64
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from unittest.mock import AsyncMock

from detectors.alerts import Alert, Evidence
from detectors.records import Place
from stream.services import Services
from stream.settings import Settings
from stream.sinks.runner import run_sinks
from stream.store import Store

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
LYON = Place("Lyon", "FR", 45.76, 4.84, province="Rhône")
LIMA = Place("Lima", "PE", -12.05, -77.04)
SECRET = "whsec_" + base64.b64encode(b"an invented key for the tests...").decode()


def post(id="p1", text="Invented: a blast at the market", **fields):
    return Evidence(id, NOON, 0.9, text, **fields)


def incident(number=1, **fields):
    """Alert `a<number>`, which opens incident `i<number>` unless told otherwise."""
    defaults = {
        "id": f"a{number}",
        "kind": "incident",
        "time": NOON + timedelta(minutes=number),
        "headline": "Explosion reported in Lyon",
        "reason": "Three witnesses in four minutes.",
        "severity": "severe",
        "confidence": 0.8,
        "place": LYON,
        "incident_id": f"i{number}",
        "status": "opened",
        "first_seen": NOON,
        "verification": "unverified",
        "witnesses": 3,
        "evidence": [post()],
    }
    return Alert(**defaults | fields)


def update(number, of=1, **fields):
    return incident(number, **{"incident_id": f"i{of}", "status": "updated"} | fields)


def notice(kind, number=1, **fields):
    return Alert(id=f"n{number}", kind=kind, time=NOON, headline=kind, reason="Why.", **fields)


def services_for(store=None, **settings):
    return Services(Settings(**{"port": 0} | settings), store or Store(":memory:"), AsyncMock())


@asynccontextmanager
async def delivering(store, *subscriptions):
    quick = [{"name": "desk", "first_retry_seconds": 0.01} | each for each in subscriptions]
    task = asyncio.create_task(run_sinks(services_for(store, subscriptions=quick)))
    await asyncio.sleep(0)
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)
