import asyncio
import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from prometheus_client import REGISTRY

from batch.worker import process, run_once
from batch.worker.cycle import Cycle
from detectors.events import Event, GradedEvent
from stream.event_alerts import event_alert
from tests.batch.links.invented import history


def load(services, events):
    services.store.put_events([GradedEvent(event, 5, 0, []) for event in events])


def massacres(count, year=2011, **fields):
    return [
        Event(
            f"m{year}-{n}", year, 12, 20, country="Kenya", city="Nairobi", killed=200 + n, **fields
        )
        for n in range(count)
    ]


def runs(services):
    return {run["analysis"]: run for run in services.store.result("batch").tables["runs"]}


def metric(name, **labels):
    return REGISTRY.get_sample_value(f"tocsin_batch_{name}", labels)


def kinds(alerts):
    return sorted(alert.kind for alert in alerts)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.fixture
def pid_file(tmp_path, monkeypatch):
    path = tmp_path / "pid"
    path.touch()
    monkeypatch.setenv("PID_FILE", str(path))
    return path


async def test_years_of_history_give_every_result_and_only_a_few_alerts(services):
    load(services, [*history(), *massacres(20), *massacres(20, year=2005)])
    await run_once(services)
    assert {name: run["state"] for name, run in runs(services).items()} == dict.fromkeys(
        process.ANALYSES, "ok"
    )
    assert services.store.result("links").as_of.startswith("2011-12")
    sent = services.publish.sent
    assert kinds(sent) == ["event"] * 3 + ["link"] * 3 + ["risk"] * 3
    assert [alert.killed for alert in sent if alert.kind == "event"] == [219, 218, 217]
    assert all(alert.place and not alert.exercise for alert in sent)

    sent.clear()
    load(services, [Event("one more", 2011, 12, 21, country="Peru", killed=0)])
    await run_once(services)
    assert sent == []


async def test_a_group_that_erupts_is_announced(services, analyses):
    analyses("risk")
    load(services, history())
    await run_once(services)
    services.publish.sent.clear()
    fields = {"group": "Black Swan", "country": "Chile"}
    load(services, [Event(f"s{n}", 2011, 1 + n % 12, 5, **fields) for n in range(60)])
    await run_once(services)
    (alert,) = [a for a in services.publish.sent if a.details["group"] == "Black Swan"]
    assert alert.headline.startswith("The risk from Black Swan rose to ")
    assert alert.details["previous_level"] == "low"
    assert alert.place.country == "CL"


async def test_an_exercise_stays_one_and_does_not_use_up_real_alerts(services, analyses):
    analyses("grave", "links", "risk")
    load(services, [*history(exercise="drill"), *massacres(1, exercise="drill")])
    await run_once(services)
    drill = list(services.publish.sent)
    assert {(alert.kind, alert.exercise) for alert in drill} == {
        ("event", True),
        ("link", True),
        ("risk", True),
    }
    load(services, [*history(), *massacres(1)])
    await run_once(services)
    assert [a.id for a in services.publish.sent if not a.exercise] == [a.id for a in drill]


@pytest.mark.parametrize("refused", ["alerts", "links"])
async def test_a_run_cut_short_loses_no_alert_and_repeats_the_same_ids(services, analyses, refused):
    analyses("links")
    load(services, history())
    services.publish.refused = refused
    await run_once(services)
    assert "could not be published" in runs(services)["links"]["message"]
    assert services.store.result("links") is None
    services.publish.refused = None
    await run_once(services)
    assert len({alert.id for alert in services.publish.sent}) == services.store.last_seq() == 3


async def test_an_event_that_the_agent_announced_is_left_alone(services, analyses):
    analyses("grave")
    told, untold = massacres(2)
    load(services, [told, untold])
    services.store.add_alerts([event_alert(GradedEvent(told, 1, 0, []), None)])
    await run_once(services)
    assert [alert.details["event_id"] for alert in services.publish.sent] == [untold.id]


async def test_a_first_run_looks_back_a_year_when_the_last_month_was_calm(services, analyses):
    analyses("grave")
    load(services, [*massacres(1), *massacres(1, year=2010), Event("calm", 2012, 6, 1, killed=0)])
    await run_once(services)
    assert [alert.details["event_id"] for alert in services.publish.sent] == ["m2011-0"]


async def test_work_is_skipped_until_an_event_changes(services, analyses):
    analyses(counted="count")
    load(services, [Event("1", killed=1)])
    await asyncio.gather(run_once(services), run_once(services))
    first = services.store.result("counted")
    assert metric("runs_total", analysis="counted", outcome="ok") == 1
    assert metric("runs_total", analysis="counted", outcome="unchanged") == 1
    assert first.model["niceness"] == min(os.nice(0) + 10, 19)
    load(services, [Event("1", killed=2)])
    await run_once(services)
    assert services.store.result("counted").revision != first.revision


@pytest.mark.parametrize(
    ("step", "state", "message"),
    [
        ("fail", "failed", "ZeroDivisionError: a bug"),
        ("die", "failed", "killed by signal 9"),
        ("wait", "waiting", "It needs more events."),
    ],
)
async def test_an_analysis_in_trouble_keeps_its_result_and_stops_no_other(
    services, analyses, step, state, message
):
    analyses(shaky="count", steady="count")
    load(services, [Event("1")])
    await run_once(services)
    succeeded = runs(services)["shaky"]["last_success"]
    analyses(shaky=step, steady="count")
    load(services, [Event("2")])
    await run_once(services)
    shaky = runs(services)["shaky"]
    assert (shaky["state"], shaky["last_success"]) == (state, succeeded)
    assert message in shaky["message"]
    assert [services.store.result(name).model["events"] for name in ("shaky", "steady")] == [1, 2]
    assert metric("failed", analysis="shaky") == (state == "failed")
    assert metric("failed", analysis="steady") == 0
    stamp = metric("last_success_timestamp_seconds", analysis="shaky")
    assert stamp == datetime.fromisoformat(succeeded).timestamp()


async def test_a_hung_analysis_is_stopped(services, analyses, pid_file, monkeypatch):
    analyses(stuck="hang")
    monkeypatch.setattr(process, "HUNG_AFTER_SECONDS", 0.5)
    load(services, [Event("1")])
    await run_once(services)
    assert "stopped after 0.5 seconds" in runs(services)["stuck"]["message"]
    assert metric("failed", analysis="stuck") == 1


async def test_the_child_ends_on_cancellation(services, analyses, pid_file):
    analyses(stuck="hang")
    load(services, [Event("1")])
    running = asyncio.create_task(run_once(services))
    await until(pid_file.read_text)
    assert is_running(pid_file.read_text())
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert not is_running(pid_file.read_text())


PARENT = """
import asyncio, sys
from batch.worker import process
assert not {"polars", "scipy", "sklearn"} & set(sys.modules)
process.ANALYSES = {"stuck": "tests.batch.worker.stand_ins:hang"}
async def main():
    await anext(process.run_analyses(sys.argv[1]))
asyncio.run(main())
"""


async def test_the_child_ends_when_its_parent_is_killed(services, analyses, pid_file):
    load(services, [Event("1")])
    with subprocess.Popen([sys.executable, "-c", PARENT, services.settings.store_path]) as parent:
        try:
            await until(pid_file.read_text)
        finally:
            parent.kill()
    await until(lambda: not is_running(pid_file.read_text()))


async def test_too_little_history_gets_plain_messages(services):
    await run_once(services)
    assert {run["message"] for run in runs(services).values()} == {"No events have arrived yet."}
    load(services, [Event("1", 2011, 3, 4, country="Peru", group="Red Heron")])
    await run_once(services)
    assert "failed" not in {run["state"] for run in runs(services).values()}
    assert runs(services)["links"]["message"].endswith("name a group, and there are 1.")


def test_a_mistyped_year_does_not_become_the_present(services):
    load(services, [Event("1", 2011, 2, 31), Event("2", 2101, 1, 1), Event("3")])
    cycle = Cycle(services.store, datetime(2020, 1, 1, tzinfo=UTC))
    assert cycle.newest == datetime(2011, 2, 28, tzinfo=UTC)
    assert cycle.events["id"].to_list() == ["1", "3"]
