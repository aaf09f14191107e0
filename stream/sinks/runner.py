"""Run every subscription's outbox, each in a task of its own."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack

from prometheus_client import Gauge

from detectors.errors import InputError
from stream.services import Services
from stream.sinks.outbox import Outbox
from stream.sinks.settings import Subscription
from stream.sinks.sink import Sink
from stream.sinks.webhook import WebhookSink

GAUGE_SECONDS = 2

PENDING = Gauge("tocsin_outbox_pending", "Alerts waiting in an outbox.", ["subscription"])


async def run_sinks(services: Services) -> None:
    """Deliver until cancelled."""
    subscriptions = services.settings.subscriptions
    for name, uses in Counter(each.name for each in subscriptions).items():
        if uses > 1:
            raise InputError(f"{uses} subscriptions are named {name}; each needs its own name.")
    async with AsyncExitStack() as sinks:
        # Nothing here yields to the event loop, so no alert can precede a new cursor.
        outboxes = []
        for subscription in subscriptions:
            sink = _sink_for(subscription)
            sinks.push_async_callback(sink.close)
            outboxes.append(Outbox(services.store, subscription, sink))
        async with asyncio.TaskGroup() as tasks:
            for outbox in outboxes:
                tasks.create_task(outbox.run())
            while True:
                for outbox in outboxes:
                    PENDING.labels(outbox.name).set(outbox.progress.pending(services.store))
                await asyncio.sleep(GAUGE_SECONDS)


def _sink_for(subscription: Subscription) -> Sink:
    if subscription.webhook and subscription.secret:
        url, secret = subscription.webhook, subscription.secret
        return WebhookSink(
            url.get_secret_value(), secret.get_secret_value(), subscription.timeout_seconds
        )
    from stream.sinks.chat import ChatSink  # Apprise is slow to import.

    assert subscription.notify, "the settings allow no subscription without a destination"
    return ChatSink(subscription.name, subscription.notify.get_secret_value())
