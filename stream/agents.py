"""The Faust agents. Each takes whole deliveries from a channel, one at a time."""

import asyncio
from typing import Any, Self

import faust

from stream import metrics
from stream.topics import Topic
from stream.transport.base import Delivery, Handler


class Agents:
    def __init__(self) -> None:
        # The app itself is never started: it would open its own consumer, which acknowledges
        # failed records, and a web server on every interface.
        self._app = faust.App("tocsin", web_enabled=False, loop=asyncio.get_running_loop())
        self._running: list[Any] = []

    async def __aenter__(self) -> Self:
        self._app.finalize()
        self._app.flow_control.resume()
        return self

    async def __aexit__(self, *_: object) -> None:
        for agent in self._running:
            await agent.stop()

    async def start(self, topic: Topic, handle: Handler) -> Handler:
        """Run `handle` in an agent. The handler returned waits for it, and raises if it fails."""
        channel: Any = self._app.channel()

        async def work(jobs: Any) -> None:
            async for delivery, done in jobs:
                try:
                    await _measured(topic, handle, delivery)
                    done.set_result(None)
                except Exception as error:
                    done.set_exception(error)

        async def hand_over(delivery: Delivery) -> None:
            done = asyncio.get_running_loop().create_future()
            await channel.put((delivery, done))
            await asyncio.shield(done)  # A caller that gives up must not interrupt the agent.

        agent = self._app.agent(channel, name=topic.name)(work)
        await agent.start()
        self._running.append(agent)
        return hand_over


async def _measured(topic: Topic, handle: Handler, delivery: Delivery) -> None:
    handled = metrics.RECORDS.labels(topic.name)
    if not delivery.batches:
        await handle(delivery)
        return
    with metrics.AGENT_SECONDS.labels(topic.name).time():
        await handle(delivery)
    handled.inc(sum(len(batch.items) for batch in delivery.batches))
