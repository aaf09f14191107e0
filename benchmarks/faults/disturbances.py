"""Each trial sends the same invented recording, and disturbs something meanwhile."""

import asyncio
import base64
import json
import resource
import socket
from collections.abc import Awaitable, Callable
from contextlib import ExitStack

from aiohttp import web
from aiohttp.test_utils import TestServer
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from benchmarks.faults.audit import Outcome, outcome_of
from benchmarks.faults.rig import SESSION_SECONDS, Rig, until
from benchmarks.faults.trial import Trial, cut, send_both
from benchmarks.service import Service
from stream.readers.limits import MAX_RECORD_BYTES
from stream.topics import ALERTS, DETECTIONS, Topic

POISON = [
    b"this is not JSON",
    b'{"id": "latin", "created_at": "2021-03-01T12:00:00Z", "text": "caf\xe9"}',
    b'{"id": "huge", "created_at": "2021-03-01T12:00:00Z", "text": "%s"}'
    % (b"a" * MAX_RECORD_BYTES),
    b'{"id": "deep", "extra": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    b'{"id": "past", "created_at": "1970-01-01T00:00:00Z", "text": "bomb kills 9 in Oslo"}',
    b'{"id": "future", "created_at": "2999-01-01T00:00:00Z", "text": "bomb kills 9 in Oslo"}',
]


async def _a_failure(rig: Rig, before: float) -> None:
    """A fault that nothing ran into would prove nothing."""
    await until(lambda: rig.daemon.metric("tocsin_agent_failures_total") > before)


async def calm(trial: Trial) -> Outcome:
    return await trial.run()


async def killed_worker(trial: Trial) -> Outcome:
    async def kill(rig: Rig) -> None:
        rig.daemon.kill()
        await asyncio.to_thread(rig.daemon.start)

    return await trial.run(kill, trial.kills)


async def clean_restarts(trial: Trial) -> Outcome:
    async def restart(rig: Rig) -> None:
        if code := await asyncio.to_thread(rig.daemon.stop):
            raise RuntimeError(f"SIGTERM ended the daemon with code {code}")
        await asyncio.to_thread(rig.daemon.start)

    return await trial.run(restart, 2)


async def broker_restart(trial: Trial) -> Outcome:
    async def restart(rig: Rig) -> None:
        assert trial.kafka
        trial.kafka.kill()
        await asyncio.to_thread(trial.kafka.start)

    return await trial.run(restart)


async def second_worker(trial: Trial) -> Outcome:
    guests: list[Service] = []

    async def join_or_leave(rig: Rig) -> None:
        if guests:
            await asyncio.to_thread(guests.pop().stop)
            return
        guests.append(_guest(rig))
        await asyncio.to_thread(guests[0].start)

    try:
        return await trial.run(join_or_leave, 6)
    finally:
        for guest in guests:
            guest.kill()


async def frozen_worker(trial: Trial) -> Outcome:
    """Each of two workers in turn stands still until it is replaced, and then carries on."""
    with ExitStack() as stack:
        workers: list[Service] = []

        async def freeze(rig: Rig) -> None:
            if not workers:
                workers.extend([rig.daemon, _guest(rig)])
                await asyncio.to_thread(stack.enter_context, workers[1])
                return
            workers.reverse()
            with workers[0].paused():
                await asyncio.sleep(SESSION_SECONDS + 2)

        return await trial.run(freeze, 4)


def _guest(rig: Rig) -> Service:
    return Service(rig.folder / "guest", "run", "--role", "worker", env=rig.env)


async def failed_deliveries(trial: Trial) -> Outcome:
    """The broker refuses the agents' findings in one half of the run, and alerts in the other."""

    async def limit(rig: Rig, topic: Topic, most_bytes: int) -> None:
        assert rig.topics
        config = {"max.message.bytes": str(most_bytes), "message.timestamp.type": "LogAppendTime"}
        async with rig.topics.admin() as admin:
            await admin.alter_configs(
                [ConfigResource(ConfigResourceType.TOPIC, rig.topics.name(topic), config)]
            )

    async with trial.rig() as rig:
        halves = zip(cut(trial.posts, 2), cut(trial.events, 2), strict=True)
        for topic, (posts, events) in zip((DETECTIONS, ALERTS), halves, strict=True):
            before = rig.daemon.metric("tocsin_agent_failures_total")
            await limit(rig, topic, 1)
            await asyncio.sleep(0.5)  # The broker applies it a moment after answering.
            await send_both(rig, posts, events)
            await _a_failure(rig, before)
            await limit(rig, topic, 2**25)
            await until(rig.daemon.ready)
        return await outcome_of(rig)


async def full_disk(trial: Trial) -> Outcome:
    """The kernel refuses the daemon's every write to a file, as it would on a full disk."""
    unlimited = resource.RLIM_INFINITY
    async with trial.rig() as rig:
        for posts, events in zip(cut(trial.posts, 2), cut(trial.events, 2), strict=True):
            before, pid = rig.daemon.metric("tocsin_agent_failures_total"), rig.daemon.process.pid
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, unlimited))
            sending = asyncio.create_task(send_both(rig, posts, events))
            await _a_failure(rig, before)
            await asyncio.sleep(1)
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
            await sending
            await rig.drained()
        return await outcome_of(rig)


async def stalled_subscriber(trial: Trial) -> Outcome:
    """One webhook never answers and one stream is never read; a third subscriber gets it all."""
    received: set[str] = set()

    async def receive(request: web.Request) -> web.Response:
        received.add(request.headers["webhook-id"])
        return web.Response()

    app = web.Application()
    app.router.add_post("/", receive)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        async with TestServer(app) as healthy:
            ports = {"deaf": deaf.getsockname()[1], "healthy": healthy.port}
            secret = "whsec_" + base64.b64encode(trial.rng.randbytes(32)).decode()
            hooks = [
                {"name": name, "webhook": f"http://127.0.0.1:{port}/", "secret": secret}
                for name, port in ports.items()
            ]
            trial.env["TOCSIN_SUBSCRIPTIONS"] = json.dumps(hooks)
            async with trial.rig() as rig:
                with socket.create_connection(("127.0.0.1", rig.daemon.port)) as unread:
                    unread.sendall(b"GET /api/alerts/stream HTTP/1.1\r\nHost: localhost\r\n\r\n")
                    await send_both(rig, trial.posts, trial.events)
                    outcome = await outcome_of(rig)
                    await until(lambda: received >= {alert.id for alert in outcome.alerts})
    return outcome


async def poison(trial: Trial) -> Outcome:
    for record in POISON:
        trial.posts.insert(trial.rng.randrange(len(trial.posts)), record)
    for record in POISON[:4]:
        trial.events.insert(trial.rng.randrange(len(trial.events)), record)
    trial.poison = len(POISON) + 4
    return await trial.run()


async def duplicates(trial: Trial) -> Outcome:
    """Every record comes again, some hundreds of records later."""
    trial.posts = [post for chunk in cut(trial.posts, 3 * trial.attacks) for post in [*chunk] * 2]
    trial.events *= 2
    return await trial.run()


async def late_and_unordered(trial: Trial) -> Outcome:
    """Each post arrives up to half an hour late."""
    places = len(trial.posts) / (trial.attacks * 2 + 12) / 2
    late = sorted(enumerate(trial.posts), key=lambda pair: pair[0] + trial.rng.uniform(0, places))
    trial.posts, trial.in_order = [post for _, post in late], False
    return await trial.run()


Disturbance = Callable[[Trial], Awaitable[Outcome]]

ON_BOTH: list[Disturbance] = [
    calm,
    killed_worker,
    clean_restarts,
    full_disk,
    stalled_subscriber,
    poison,
    duplicates,
    late_and_unordered,
]
ON_KAFKA: list[Disturbance] = [broker_restart, second_worker, frozen_worker, failed_deliveries]
