"""The daemon: the agents and, unless it is a bare worker, the store, web, sources and sinks."""

import asyncio
import contextlib
import sqlite3
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from typing import Any

import structlog

from detectors.errors import InputError
from stream.agents import Agents
from stream.connection import connect, mirror, own_store
from stream.lifetime import Tasks
from stream.pipeline import stages
from stream.services import Services
from stream.settings import Settings
from stream.sinks.runner import run_sinks
from stream.sources.runner import check_sources, run_sources
from stream.store import Store
from stream.topics import ALERTS, DEAD_LETTERS, GRADED_EVENTS, MODELS
from stream.transport.base import Transport
from stream.web.server import serve

log = structlog.get_logger()

TIDY_SECONDS = 3600

# Further work to run beside the agents, given the services and the server's address.
Companion = Callable[[Services, str], Coroutine[Any, Any, None]]


async def run_daemon(settings: Settings, *companions: Companion) -> None:
    """Run until cancelled. Shutdown is the reverse of start-up: the intake stops first."""
    is_hub = settings.role == "all"
    _check(settings)
    async with AsyncExitStack() as stack:
        store = stack.enter_context(
            own_store(settings) if is_hub else contextlib.closing(Store(":memory:"))
        )
        agents = await stack.enter_async_context(Agents())
        publish = await stack.enter_async_context(connect(settings, store))
        transport = publish.transport
        services = Services(settings, store, publish, transport.healthy, transport.lag)
        handlers = await stack.enter_async_context(stages(settings, store, publish))
        tasks = await stack.enter_async_context(Tasks())

        await mirror(transport, store, MODELS)
        if is_hub:
            await _start_keeping_and_delivering(services, transport, tasks)
        stack.push_async_callback(transport.stop_handling)
        for topic, handler in handlers.items():
            await transport.share(topic, await agents.start(topic, handler))
        url = await stack.enter_async_context(serve(services))
        log.info("running", url=url, role=settings.role, broker=settings.broker)

        if is_hub:
            await tasks.start(run_sources(services))
        for companion in companions:
            await tasks.start(companion(services, url))
        await tasks.until_one_fails()


def _check(settings: Settings) -> None:
    if settings.role == "all":
        check_sources(settings)
    elif not settings.broker:
        raise InputError("A worker shares the topics of a Kafka cluster, so it needs --broker.")


async def _start_keeping_and_delivering(
    services: Services, transport: Transport, tasks: Tasks
) -> None:
    # Catch up before the sinks start: a new subscription must not be sent a month of old alerts.
    await mirror(transport, services.store, ALERTS)
    await tasks.start(run_sinks(services))
    # With Kafka these may hold years of history, which the agents need not wait for.
    await mirror(transport, services.store, DEAD_LETTERS, GRADED_EVENTS, wait=False)
    await tasks.start(_expire_dead_letters(services))


async def _expire_dead_letters(services: Services) -> None:
    while age := services.settings.retention(DEAD_LETTERS):
        with contextlib.suppress(sqlite3.OperationalError):  # A full disk; next time, then.
            services.store.expire_dead_letters(age)
        await asyncio.sleep(TIDY_SECONDS)
