import asyncio
import csv
import json
import os
import socket
import sys
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, closing
from xml.etree import ElementTree

import msgspec
import pytest
from aiokafka import AIOKafkaProducer
from yarl import URL

from stream.settings import Settings
from stream.sinks.cap import CAP
from stream.store import Store
from stream.transport.cluster import Cluster
from stream.web.server import serve
from tests.stream.sinks.invented import LIMA, incident, notice, services_for, update

STORY = [incident(1), incident(2, place=LIMA), update(3, of=1, killed=4), notice("risk")]


@pytest.fixture
def store(tmp_path, monkeypatch):
    """The store in the default data folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tocsin-data").mkdir()
    with closing(Store(tmp_path / "tocsin-data" / "tocsin.db")) as store:
        store.add_alerts(STORY)
        yield store


@asynccontextmanager
async def started(*arguments, **environment):
    command = (sys.executable, "-m", "tocsin", "alerts", *arguments)
    process = await asyncio.create_subprocess_exec(
        *command, stdout=PIPE, stderr=PIPE, env=os.environ | environment
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()


async def run(*arguments, code=0, **environment):
    async with started(*arguments, **environment) as process:
        output, errors = await process.communicate()
    assert process.returncode == code, errors
    return (errors if code else output).decode()


def ids(lines):
    return [json.loads(line)["id"] for line in lines.splitlines()]


async def next_ids(process, count):
    return [json.loads(await process.stdout.readline())["id"] for _ in range(count)]


async def test_it_asks_the_local_daemon_with_its_token(store):
    store.add_alerts([incident(n, place=LIMA, exercise=True) for n in range(10, 1200)])
    async with serve(services_for(store, token="invented")) as url:
        local = {"TOCSIN_PORT": str(URL(url).port), "TOCSIN_DATA_DIR": "elsewhere"}
        filters = ("--near", "-12,-77,50", "--country", "pe", "--since", "2026-03-01T13:02+01:00")
        listed = await run(*filters, **local, TOCSIN_TOKEN="invented")
        assert "TOCSIN_TOKEN" in await run("--url", url, code=1)
    assert ids(listed) == ["a2", *(f"a{n}" for n in range(10, 1200))]


async def test_it_reads_the_store_when_no_daemon_runs(store):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        port = str(unanswered.getsockname()[1])
        assert ids(await run("--kind", "incident", TOCSIN_PORT=port)) == ["a1", "a2", "a3"]
        assert "No daemon" in await run("--url", f"127.0.0.1:{port}", code=1)


async def test_following_survives_a_restart_of_the_daemon(store):
    async with serve(services_for(store)) as url:
        pass
    daemon = services_for(store, port=URL(url).port)
    first_life = serve(daemon)
    await first_life.__aenter__()
    async with started("--follow", "--url", url, "--country", "FR") as process:
        assert await next_ids(process, 2) == ["a1", "a3"]
        store.add_alerts([incident(5)])
        assert await next_ids(process, 1) == ["a5"]
        await first_life.__aexit__(None, None, None)
        store.add_alerts([incident(6)])
        assert b"Lost the daemon" in await process.stderr.readline()
        async with serve(daemon):
            assert await next_ids(process, 1) == ["a6"]


async def test_following_a_store(store):
    async with started("-f", "--data-dir", "tocsin-data", "--country", "PE") as process:
        assert await next_ids(process, 1) == ["a2"]
        store.add_alerts([incident(5, place=LIMA)])
        assert await next_ids(process, 1) == ["a5"]


async def test_exports_hold_each_incident_once(store):
    async def export(format):
        return await run("--data-dir", "tocsin-data", "--format", format)

    rows = csv.DictReader((await export("CSV")).splitlines())
    assert [(row["id"], row["killed"]) for row in rows] == [("n1", ""), ("a3", "4"), ("a2", "")]
    assert len(json.loads(await export("geojson"))["features"]) == 3
    [references] = ElementTree.fromstring(await export("cap")).iter(f"{{{CAP}}}references")
    assert references.text.startswith("tocsin,a1,")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--follow", "--format", "csv"], "--follow"),
        (["--severity", "high"], "'severe'"),
        ([], "There is no store"),
    ],
)
async def test_mistakes_are_explained(tmp_path, arguments, advice):
    assert advice in await run("--data-dir", str(tmp_path), *arguments, code=1)
    assert not list(tmp_path.iterdir())


async def test_kafka_is_read_without_repeats(broker, prefix):
    await Cluster(Settings(broker=broker)).create_topics()
    values = [*map(msgspec.json.encode, [*STORY, STORY[0]]), b"not an alert"]
    async with AIOKafkaProducer(bootstrap_servers=broker) as producer:
        for value in values:
            await producer.send_and_wait(f"{prefix}.alerts", value)
        assert ids(await run("--broker", broker, "--country", "FR")) == ["a1", "a3"]
        async with started("--broker", broker, "--follow") as process:
            assert await next_ids(process, 4) == ["a1", "a2", "a3", "n1"]
            await producer.send_and_wait(f"{prefix}.alerts", msgspec.json.encode(incident(7)))
            assert await next_ids(process, 1) == ["a7"]
