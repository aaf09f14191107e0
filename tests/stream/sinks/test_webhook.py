import asyncio
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from prometheus_client import REGISTRY
from standardwebhooks import Webhook
from structlog.testing import capture_logs

from detectors.errors import InputError
from stream.sinks import outbox, runner
from stream.sinks.outbox import saved_progress
from stream.sinks.webhook import _seconds
from stream.store import Store
from tests.stream.sinks.invented import SECRET, delivering, incident, post, until, update


def hook(receiver, **settings):
    return {"webhook": f"{receiver.url}/private-path", "secret": SECRET} | settings


def deliveries(name, outcome):
    labels = {"subscription": name, "outcome": outcome}
    return REGISTRY.get_sample_value("tocsin_deliveries_total", labels)


async def test_alerts_survive_faults_in_order_and_verify(store, receiver):
    receiver.faults = ["drop", 500, 429, 302, "hang"]
    with capture_logs() as logs:
        async with delivering(store, hook(receiver, name="faulty", timeout_seconds=1)):
            store.add_alerts([incident(1, headline="انفجار"), incident(2)])
            await until(lambda: deliveries("faulty", "delivered") == 2)
    assert receiver.ids == ["a1", "a2"]
    assert [headers["webhook-id"] for headers, _ in receiver.attempts] == ["a1"] * 6 + ["a2"]
    for headers, body in receiver.attempts:
        assert Webhook(SECRET).verify(body, dict(headers))["type"] == "tocsin.incident"
    assert deliveries("faulty", "failed") == len(logs) == 5
    assert "private-path" not in str(logs) and receiver.url not in str(logs)


async def test_a_new_subscription_starts_from_now_and_resumes_after_a_restart(tmp_path, receiver):
    with closing(Store(tmp_path / "db")) as store:
        store.add_alerts([incident(1)])
        async with delivering(store, hook(receiver)):
            store.add_alerts([incident(2)])
            await until(lambda: saved_progress(store, "desk").cursor == 2)
            receiver.faults = ["hang"]
            store.add_alerts([incident(3)])
            await until(lambda: len(receiver.attempts) == 2)
        store.add_alerts([incident(4)])
    with closing(Store(tmp_path / "db")) as store:
        async with delivering(store, hook(receiver)):
            await until(lambda: "a4" in receiver.ids)
    assert receiver.ids == ["a2", "a3", "a4"]


async def test_a_dead_receiver_delays_no_other(store, receiver, other_receiver, monkeypatch):
    monkeypatch.setattr(runner, "GAUGE_SECONDS", 0.01)

    def pending(name):
        return REGISTRY.get_sample_value("tocsin_outbox_pending", {"subscription": name})

    receiver.faults = ["hang"]
    dead = hook(receiver, name="dead", timeout_seconds=600)
    async with delivering(store, dead, hook(other_receiver, name="well")):
        store.add_alerts([incident(n) for n in range(250)])
        await until(lambda: (pending("dead"), pending("well")) == (250, 0))
    assert other_receiver.ids == [f"a{n}" for n in range(250)]
    assert receiver.ids == []


async def test_a_refused_alert_waits_aside_without_blocking_or_being_lost(store, receiver):
    receiver.refuses = {"a1"}
    async with delivering(store, hook(receiver)):
        store.add_alerts([incident(1), incident(2)])
        await until(lambda: receiver.ids == ["a2"])
        receiver.refuses = set()
        await until(lambda: saved_progress(store, "desk").pending(store) == 0)
    assert receiver.ids == ["a2", "a1"]


async def test_a_receiver_that_refuses_everything_loses_nothing(store, receiver, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_SET_ASIDE", 2)
    receiver.refuses = {f"a{n}" for n in range(6)}
    async with delivering(store, hook(receiver)):
        store.add_alerts([incident(n) for n in range(6)])
        await until(lambda: len(receiver.attempts) >= 5)
        assert saved_progress(store, "desk").set_aside == [1, 2]
        receiver.refuses = set()
        await until(lambda: len(receiver.ids) == 6)
    assert sorted(receiver.ids) == [f"a{n}" for n in range(6)]


async def test_gone_stops_delivery_and_keeps_the_alerts(store, receiver):
    receiver.faults = [410]
    async with delivering(store, hook(receiver)):
        store.add_alerts([incident(1), incident(2)])
        await until(lambda: "410" in (saved_progress(store, "desk").problem or ""))
        await asyncio.sleep(0.1)
    assert len(receiver.attempts) == 1
    assert saved_progress(store, "desk").pending(store) == 2


async def test_an_alert_past_its_time_is_given_up_and_counted(store, receiver):
    async with delivering(store, hook(receiver, name="late", give_up_hours=1)):
        store.add_alerts([incident(1), incident(2)])
        store.db.execute("UPDATE alerts SET stored_at = stored_at - 3601 WHERE id = 'a1'")
        await until(lambda: receiver.ids == ["a2"])
    assert deliveries("late", "expired") == 1


async def test_a_retry_omits_a_post_that_was_deleted_meanwhile(store, receiver):
    receiver.faults = ["hang"]
    async with delivering(store, hook(receiver, timeout_seconds=1)):
        store.add_alerts([incident(1, evidence=[post(text="regretted")])])
        await until(lambda: receiver.attempts)
        store.add_alerts([update(2, evidence=[], withdrawn=["p1"])])
        await until(lambda: "a2" in receiver.ids)
    assert not any(b"regretted" in body for _, body in receiver.accepted)


async def test_exercises_reach_only_those_who_ask(store, receiver, other_receiver):
    drill = hook(other_receiver, name="drill", exercise="include")
    async with delivering(store, hook(receiver), drill):
        store.add_alerts([incident(1, exercise=True), incident(1)])
        await until(lambda: receiver.ids and len(other_receiver.ids) == 2)
    assert [headers["webhook-id"] for headers, _ in receiver.accepted] == ["a1"]
    assert [headers["webhook-id"] for headers, _ in other_receiver.accepted] == [
        "exercise_a1",
        "a1",
    ]


async def test_a_retraction_follows_its_incident_across_a_restart(store, receiver):
    sure = hook(receiver, confidence=0.7)
    async with delivering(store, sure):
        store.add_alerts([incident(1), incident(2, confidence=0.4)])
        await until(lambda: saved_progress(store, "desk").cursor == 2)
    store.add_alerts([update(3, of=2, confidence=0.1), update(4, status="retracted", confidence=0)])
    async with delivering(store, sure):
        await until(lambda: "a4" in receiver.ids)
    assert receiver.ids == ["a1", "a4"]


async def test_two_subscriptions_cannot_share_a_cursor(store, receiver):
    with pytest.raises(InputError, match="named desk"):
        async with delivering(store, hook(receiver), hook(receiver)):
            pass


def test_retry_after_may_be_seconds_or_a_date():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert 3000 < _seconds(later) <= 3600
    assert (_seconds("120"), _seconds("soon"), _seconds("-1")) == (120, 0, 0)
