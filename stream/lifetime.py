"""Run a service's tasks until a signal, or until one of them fails."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any

import structlog

log = structlog.get_logger()


def run_service(service: Coroutine[Any, Any, None]) -> None:
    """SIGTERM and Ctrl-C cancel it, so that its `with` blocks close in order."""

    async def until_signalled() -> None:
        task = asyncio.create_task(service)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await asyncio.wait([task])
        if task.cancelled():
            log.info("stopped")
        else:
            task.result()

    # Not uvloop: it raises on a write to a socket that was just reset, which kills aiokafka's
    # background tasks and leaves the client deaf for good.
    asyncio.run(until_signalled())


class Tasks:
    """Like asyncio.TaskGroup, but it cancels its tasks on leaving, and raises errors unwrapped."""

    def __init__(self) -> None:
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> "Tasks":
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Start it, and let it run as far as its first wait."""
        self._tasks.append(asyncio.create_task(work))
        await asyncio.sleep(0)

    async def until_one_fails(self) -> None:
        for task in asyncio.as_completed(self._tasks):
            await task
        await asyncio.Event().wait()
