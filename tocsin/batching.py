"""The two homes of the batch worker."""

from detectors.errors import InputError
from stream.connection import connect, mirror, own_store
from stream.services import Services
from stream.settings import Settings
from stream.topics import ALERTS, GRADED_EVENTS, MODELS
from stream.web.server import serve


async def beside_the_agents(services: Services, url: str) -> None:
    """With no broker, inside the daemon."""
    from batch.worker import run_worker

    await run_worker(services)


async def on_its_own(settings: Settings, *, once: bool) -> None:
    """With Kafka, in a process that keeps its own copy of the events."""
    from batch.worker import run_once, run_worker

    if not settings.broker:
        raise InputError("This needs --broker. With none, `tocsin run` runs the batch itself.")
    # A folder of its own lets it share a data directory with the daemon.
    settings = settings.model_copy(update={"data_dir": settings.data_dir / "batch"})
    with own_store(settings) as store:
        async with connect(settings, store) as publish:
            transport = publish.transport
            services = Services(settings, store, publish, transport.healthy, transport.lag)
            if once:
                await mirror(transport, store, MODELS, ALERTS, GRADED_EVENTS)
                await run_once(services)
                return
            async with serve(services):
                await mirror(transport, store, MODELS, ALERTS, GRADED_EVENTS)
                await run_worker(services)
