"""One contract, kept by both transports; then what only Kafka has."""

import asyncio
import dataclasses
import random
from contextlib import aclosing

import msgspec
import pytest
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from benchmarks.invented import START
from deploy.local_kafka import free_port
from detectors.errors import InputError
from detectors.records import Post
from stream.connection import connect, for_items, mirror
from stream.messages import Result
from stream.settings import load_settings
from stream.store import Store
from stream.topics import CHECKPOINTS, DEAD_LETTERS, DETECTIONS, MODELS, POSTS
from stream.transport import consumer
from stream.transport.cluster import Cluster
from stream.transport.kafka import read_topic

RAW_POSTS = dataclasses.replace(POSTS, key=lambda value: "same")


@pytest.fixture
def on_kafka(broker, prefix):
    return load_settings(broker=f"kafka://{broker}")


@pytest.fixture(params=["embedded", "kafka"])
def settings(request):
    return request.getfixturevalue("on_kafka") if request.param == "kafka" else load_settings()


@pytest.fixture
def store():
    return Store(":memory:")


def posts(count, first=0):
    return [Post(str(n), f"invented post {n}", START) for n in range(first, first + count)]


async def until(check):
    async with asyncio.timeout(60):
        while not check():
            await asyncio.sleep(0.02)


async def test_every_record_reaches_the_handler(settings, store):
    seen = []
    async with connect(settings, store) as publish:
        await publish.transport.share(POSTS, for_items(seen.extend))
        await publish.posts(posts(12_000))
        await until(lambda: len(seen) >= 12_000)
    assert sorted(seen, key=lambda post: int(post.id)) == posts(12_000)


async def test_a_correction_follows_the_record_that_it_replaces(settings, store):
    seen = []
    async with connect(settings, store) as publish:
        await publish.transport.share(POSTS, for_items(seen.extend))
        for text in "abc":
            await publish.posts([Post(str(n), text, START) for n in range(20)])
        await until(lambda: len(seen) == 60)
    assert all([p.text for p in seen if p.id == str(n)] == list("abc") for n in range(20))


async def test_a_failed_batch_is_never_taken_for_done(settings, store, monkeypatch):
    monkeypatch.setattr(consumer, "RETRY_SECONDS", 0.05)
    attempts = []

    async def fail_once(delivery):
        if delivery.items:
            attempts.append(delivery)
            if len(attempts) == 1:
                raise RuntimeError("the disk is full")

    async with connect(settings, store) as publish:
        await publish.transport.share(POSTS, fail_once)
        if not publish.transport.redelivers:  # Then the sender hears of it, and sends again.
            with pytest.raises(RuntimeError):
                await publish.posts(posts(1))
        await publish.posts(posts(1))
        await until(lambda: len(attempts) == 2 and publish.transport.healthy())
    assert attempts[1].items == posts(1)


async def take_the_detections(publish):
    deliveries = []

    async def note(delivery):
        deliveries.append(delivery)

    await publish.transport.share(DETECTIONS, note)
    await until(lambda: deliveries)


async def test_the_checkpoint_and_the_salt_outlive_the_process(settings, store):
    async with connect(settings, store) as first:
        await take_the_detections(first)
        assert await first.transport.load_checkpoint() is None
        await first.transport.save_checkpoint(b"old")
        await first.transport.save_checkpoint(b"new" * 1_000_000)
    async with connect(settings, store) as second:
        await take_the_detections(second)
        assert await second.transport.load_checkpoint() == b"new" * 1_000_000
        assert second.salt == first.salt


async def test_a_checkpoint_that_was_written_but_not_committed_does_not_count(on_kafka, store):
    async with connect(on_kafka, store) as publish:
        await take_the_detections(publish)
        await publish.transport.save_checkpoint(b"the owner's")
        await publish.transport.publish(CHECKPOINTS, [b"a replaced worker's"])
        assert await publish.transport.load_checkpoint() == b"the owner's"


async def test_a_mirror_keeps_the_latest_result(settings, store):
    async with connect(settings, store) as publish:
        await mirror(publish.transport, store, MODELS)
        for revision in "12":
            await publish.results([Result(name="rank", revision=revision, computed_at=START)])
        await until(lambda: store.revision("rank") == "2")
    assert store.result("rank").revision == "2"


@pytest.mark.parametrize(("durable", "again"), [(True, 0), (False, 5)])
async def test_only_durable_work_is_committed(on_kafka, store, durable, again):
    before, after = [], []

    async def handle(delivery):
        before.extend(delivery.items)
        delivery.durable = durable

    async with connect(on_kafka, store) as publish:
        await publish.transport.share(POSTS, handle)
        await publish.posts(posts(5))
        await until(lambda: len(before) == 5)
    async with connect(on_kafka, store) as publish:
        await publish.posts(posts(40, first=100))
        await publish.transport.share(POSTS, for_items(after.extend))
        await until(lambda: sum(int(post.id) >= 100 for post in after) == 40)
    assert len(after) == 40 + again


async def test_an_unreadable_record_is_buried_and_the_stream_goes_on(on_kafka, store):
    seen = []
    async with connect(on_kafka, store) as publish:
        await mirror(publish.transport, store, DEAD_LETTERS)
        await publish.transport.share(POSTS, for_items(seen.extend))
        await publish.transport.publish(RAW_POSTS, [b"\xff{", msgspec.json.encode(posts(1)[0])])
        await until(lambda: seen and store.count_dead_letters())
    (letter,) = store.dead_letters()
    assert (letter.topic, letter.original, seen) == ("posts", b"\xff{", posts(1))
    assert letter.reason and "offset 0" in letter.origin


async def test_a_refused_batch_does_not_block_later_ones(on_kafka, store):
    too_large = random.Random(0).randbytes(2_000_000)
    async with connect(on_kafka, store) as publish:
        await publish.transport.publish(RAW_POSTS, [b"before"])
        with pytest.raises(ConnectionError, match="refused"):
            await publish.transport.publish(RAW_POSTS, [too_large, b"must not overtake it"])
        await publish.transport.publish(RAW_POSTS, [b"after"])
    async with aclosing(read_topic(on_kafka, POSTS, follow=False)) as batches:
        assert [value async for batch in batches for value in batch] == [b"before", b"after"]


async def test_authors_never_reach_the_broker(on_kafka, store):
    async with connect(on_kafka, store) as publish:
        await publish.posts([Post("1", "invented", START, author="an-invented-handle")])
    async with aclosing(read_topic(on_kafka, POSTS, follow=False)) as batches:
        (value,) = [value async for batch in batches for value in batch]
    assert b"an-invented-handle" not in value and b'"author":"hash:' in value


async def test_topics_get_their_retention(on_kafka, store, prefix):
    on_kafka.kafka.retention_days = {"posts": 0.5}
    async with connect(on_kafka, store) as publish:
        assert len(await publish.transport.partition_ends(POSTS)) == 4
    names = [f"{prefix}.posts", f"{prefix}.models"]
    async with Cluster(on_kafka).admin() as admin:
        resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in names]
        (answer,) = await admin.describe_configs(resources)
    config = {r[3]: {entry[0]: entry[1] for entry in r[4]} for r in answer.resources}
    assert config[names[0]]["retention.ms"] == "43200000"
    assert config[names[1]]["cleanup.policy"] == "compact"


async def test_a_missing_broker_is_named(store):
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(InputError, match=f"Cannot connect to Kafka at {address}"):
        async with connect(load_settings(broker=address), store):
            pass
