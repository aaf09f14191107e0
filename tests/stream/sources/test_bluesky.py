"""Bluesky end to end, and through it what all sources share."""

import pytest
from prometheus_client import REGISTRY

from stream.sources import intake
from tests.stream.sources.harness import until
from tests.stream.sources.jetstream import Jetstream
from tests.stream.sources.payloads import START_US, jetstream


def metric(name):
    return REGISTRY.get_sample_value(f"tocsin_source_{name}", {"source": "bluesky"}) or 0


async def test_it_resumes_after_a_dropped_connection_and_a_restart(daemon):
    unreadable = jetstream(3, record={"text": 7})
    deletion = jetstream(5, rkey="key1", operation="delete", record=None)
    server = Jetstream(jetstream(1), jetstream(2), unreadable, jetstream(4), deletion, drop_after=2)
    before = metric("posts_total")
    async with server.serving() as spec:
        async with daemon.running(spec):
            await until(lambda: len(daemon.got) == 4)
        assert daemon.texts == ["Post 1", "Post 2", "Post 4", ""]
        assert (daemon.got[3].id, daemon.got[3].deleted) == (daemon.got[0].id, True)
        assert daemon.health["bluesky"].posts == metric("posts_total") - before == 4
        assert metric("last_heard_timestamp_seconds") > START_US / 1e6

        server.frames.append(jetstream(6))
        async with daemon.running(spec):
            await until(lambda: "Post 6" in daemon.texts)
    assert [query.get("cursor") for query in server.queries] == [
        None,
        str(START_US + 2),
        str(START_US + 5),
    ]
    assert server.queries[0]["wantedCollections"] == "app.bsky.feed.post"
    assert not daemon.raised


async def test_the_cursor_is_not_saved_ahead_of_the_posts(daemon):
    server = Jetstream(jetstream(1), jetstream(2))
    daemon.broken = True
    async with server.serving() as spec:
        async with daemon.running(spec):
            await until(lambda: daemon.attempts > 1)
        daemon.broken = False
        async with daemon.running(spec):
            await until(lambda: len(daemon.got) == 2)
    assert "cursor" not in server.queries[1]


async def test_a_blocked_pipeline_slows_the_source_and_loses_nothing(daemon, monkeypatch):
    monkeypatch.setattr(intake, "MOST_WAITING", 3)
    daemon.broken = True
    async with Jetstream(*map(jetstream, range(20))).serving() as spec, daemon.running(spec):
        await until(lambda: daemon.attempts > 2)
        assert "cannot be stored" in daemon.health["bluesky"].problem
        daemon.broken = False
        await until(lambda: len(daemon.got) == 20)
    assert daemon.texts == [f"Post {number}" for number in range(20)]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"silent_after_seconds": 0.3}, "sent nothing"),
        ({"bluesky": {"quiet_minutes": 0.005}}, "sent no post"),
    ],
)
async def test_silence_is_told_once_and_recovery_even_after_a_restart(daemon, options, reason):
    server = Jetstream()
    async with server.serving() as spec:
        async with daemon.running(spec, **options):
            await until(lambda: daemon.raised)
        assert metric("silent") == 1
        assert daemon.raised[0].kind == "source"
        assert reason in daemon.raised[0].reason

        async with daemon.running(spec):
            await until(lambda: len(server.queries) == 2)
            assert daemon.health["bluesky"].silent
            server.frames.append(jetstream(1))
            await until(lambda: len(daemon.raised) == 2)
    assert daemon.states == ["silent", "recovered"]
    assert (daemon.health["bluesky"].silent, metric("silent")) == (False, 0)
