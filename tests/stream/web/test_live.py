import asyncio
import json

from stream.sinks.log import FilteredLog
from stream.web import live
from tests.stream.sinks.invented import LIMA, incident, until
from tests.stream.web.serving import serving

STREAM = "/api/alerts/stream"


async def next_event(response):
    return (await response.content.readuntil(b"\n\n")).decode()


async def next_alert(response):
    """Its event id, and its own."""
    while "data: " not in (event := await next_event(response)):
        assert event, "the stream ended"
    fields = dict(line.split(": ", 1) for line in event.strip().split("\n"))
    return fields["id"], json.loads(fields["data"])["id"]


async def test_a_stream_starts_from_now_and_resumes_after_a_drop():
    async with serving(incident(1)) as (client, services):
        async with client.get(f"{STREAM}?country=FR") as response:
            assert "id: 1\n" in await next_event(response)
            services.store.add_alerts([incident(2, headline="two\n\nid: 99")])
            assert await next_alert(response) == ("2", "a2")
            response.close()
        services.store.add_alerts([incident(3, place=LIMA), incident(4, exercise=True)])
        services.store.add_alerts([incident(5)])
        resumed = {"Last-Event-ID": "2"}  # It outranks the address that a browser reconnects to.
        async with client.get(f"{STREAM}?country=FR&after=0", headers=resumed) as response:
            assert await next_alert(response) == ("5", "a5")


async def test_an_id_from_another_store_starts_from_the_beginning():
    async with serving(incident(1)) as (client, _), client.get(f"{STREAM}?after=70") as response:
        assert await next_alert(response) == ("1", "a1")


async def test_a_quiet_stream_shows_that_it_is_alive(monkeypatch):
    monkeypatch.setattr(live, "HEARTBEAT_SECONDS", 0.01)
    async with serving() as (client, _), client.get(STREAM) as response:
        assert [await next_event(response) for _ in range(4)][1:] == [": alive\n\n"] * 3


async def test_a_stalled_client_delays_nobody_and_is_dropped(monkeypatch):
    readers = []

    class Watched(FilteredLog):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            readers.append((self, asyncio.current_task()))

    monkeypatch.setattr("stream.web.query.FilteredLog", Watched)
    monkeypatch.setattr(live, "STALL_SECONDS", 2)
    async with (
        serving() as (client, services),
        client.get(STREAM),
        client.get(f"{STREAM}?country=PE") as attentive,
    ):
        bulky = [incident(n, reason="x" * 10_000) for n in range(1, 4000)]
        services.store.add_alerts([*bulky, incident(4000, place=LIMA)])
        assert await next_alert(attentive) == ("4000", "a4000")
        stalled, handler = readers[0]
        await until(handler.done)
    assert stalled.cursor < 2000  # The rest never left the store.
