import asyncio
import json
import signal
import sys
from contextlib import closing

import pytest
from aiohttp import web
from aiokafka import AIOKafkaProducer

from stream.connection import connect
from stream.readers.recognise import read_any
from stream.settings import Settings
from stream.store import Store
from tests.stream.readers.samples import encoded, post
from tests.stream.sources.harness import serving, until
from tests.stream.sources.jetstream import Jetstream
from tests.stream.sources.payloads import jetstream


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def start(*arguments):
    pipe = asyncio.subprocess.PIPE
    command = (sys.executable, "-m", "tocsin", *arguments)
    return await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=pipe)


async def tocsin(*arguments):
    process = await start(*arguments)
    output, said = await process.communicate()
    return process.returncode, output.decode(), said.decode()


def saved(path):
    return [record for batch in read_any(path, pytest.fail) for record in batch]


async def test_a_source_is_saved_with_hashed_authors_and_replays(tmp_path):
    async with Jetstream(*map(jetstream, range(9)), drop_after=2).serving() as spec:
        code, _, said = await tocsin("record", "a.jsonl.gz", "--source", spec, "--limit", "5")
    assert code == 0, said
    posts = saved(tmp_path / "a.jsonl.gz")
    assert [post.text for post in posts] == [f"Post {number}" for number in range(5)]
    (author,) = {post.author for post in posts}
    assert author.startswith("hash:")
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl.gz"]
    assert "Replayed 5 posts" in (await tocsin("replay", "a.jsonl.gz"))[2]


async def test_ctrl_c_leaves_a_whole_file(tmp_path):
    path = tmp_path / "a.jsonl.gz"
    server = Jetstream(jetstream(1), drop_after=1)
    async with server.serving() as spec:
        process = await start("record", str(path), "--source", spec)
        await until(lambda: len(server.queries) == 2)
        process.send_signal(signal.SIGINT)
        await process.communicate()
    assert (process.returncode, len(saved(path))) == (0, 1)


async def test_a_source_that_stops_ends_the_recording():
    async def gone(request):
        raise web.HTTPGone

    async with serving(web.get("/", gone)) as url:
        code, _, said = await tocsin("record", "--source", f"rss:{url}")
    assert code == 1
    assert "stopped: the server answered HTTP 410" in said


async def test_a_recording_is_never_overwritten(tmp_path):
    (tmp_path / "a.jsonl").write_text("Precious")
    async with Jetstream().serving() as spec:
        code, _, said = await tocsin("record", "a.jsonl", "--source", spec, "--seconds", "0")
    assert (code, (tmp_path / "a.jsonl").read_text()) == (1, "Precious")
    assert "already exists" in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((), "either --source or --topic"), (("--topic", "posts"), "needs --broker")],
)
async def test_misuse_is_explained(arguments, cause):
    code, _, said = await tocsin("record", *arguments)
    assert code == 1
    assert cause in said


async def test_a_topic_is_saved_in_the_order_of_its_times(broker, prefix):
    with closing(Store(":memory:")) as store:
        async with connect(Settings(broker=broker), store):  # It makes the topics.
            pass
    posts = [post(n, created_at=f"2021-03-14T09:26:{n:02}Z", author="someone") for n in range(20)]
    async with AIOKafkaProducer(bootstrap_servers=broker) as producer:
        for index, value in enumerate([*map(encoded, posts), b"poison"]):
            await producer.send_and_wait(f"{prefix}.posts", value, partition=index % 4)
    code, output, said = await tocsin("record", "--topic", "posts", "--broker", broker)
    assert code == 0, said
    assert [json.loads(line)["id"] for line in output.splitlines()] == [p["id"] for p in posts]
    assert "someone" not in output
    assert "Skipped 1 unreadable" in said
