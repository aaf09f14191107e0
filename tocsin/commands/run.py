"""The services: `tocsin run`, `tocsin batch` and `tocsin demo`."""

from enum import StrEnum
from typing import Annotated

import typer

from tocsin.app import Broker, Config, DataDir, app
from tocsin.output import on_terminal

Host = Annotated[str | None, typer.Option(help="Default: 127.0.0.1. Any other needs a token.")]
Port = Annotated[int | None, typer.Option(help="The HTTP port. Default: 8750; 0 is any free one.")]
BATCH_PORT = 8751


class Role(StrEnum):
    ALL = "all"
    WORKER = "worker"


@app.command()
def run(
    broker: Broker = None,
    source: Annotated[
        list[str] | None,
        typer.Option(help="A live feed: bluesky, x, mastodon:URL or rss:URL. Repeat it for more."),
    ] = None,
    data_dir: DataDir = None,
    host: Host = None,
    port: Port = None,
    role: Annotated[
        Role | None, typer.Option(help="A worker runs only the agents, to scale on Kafka.")
    ] = None,
    config: Config = None,
) -> None:
    """Run the daemon: agents, sources, subscriptions and the dashboard."""
    from stream.daemon import run_daemon
    from stream.lifetime import run_service
    from stream.logs import start_logging
    from stream.settings import load_settings
    from tocsin.batching import beside_the_agents

    flags = {"broker": broker, "data_dir": data_dir, "host": host, "port": port, "role": role}
    settings = load_settings(config, sources={"enabled": source or None}, **flags)
    start_logging(settings.log_level)
    run_service(run_daemon(settings, *([] if settings.broker else [beside_the_agents])))


@app.command()
def batch(
    broker: Broker = None,
    once: Annotated[bool, typer.Option("--once", help="Run one cycle, and exit.")] = False,
    data_dir: DataDir = None,
    host: Host = None,
    port: Annotated[int, typer.Option(help="The port for health and metrics.")] = BATCH_PORT,
    config: Config = None,
) -> None:
    """Run the scheduled batch worker on its own, beside workers on Kafka."""
    from stream.lifetime import run_service
    from stream.logs import start_logging
    from stream.settings import load_settings
    from tocsin.batching import on_its_own

    flags = {"broker": broker, "data_dir": data_dir, "host": host, "port": port}
    settings = load_settings(config, role="worker", **flags)
    start_logging(settings.log_level)
    run_service(on_its_own(settings, once=once))


@app.command()
def demo(
    port: Port = None,
    seconds: Annotated[float, typer.Option(min=0, help="How long the recording plays.")] = 20,
    stay: Annotated[
        bool | None,
        typer.Option(
            "--stay/--exit",
            help="Keep the dashboard up afterwards. Default: on a terminal, or with --port.",
        ),
    ] = None,
) -> None:
    """Run the daemon on an invented recording, with alerts here and on the dashboard."""
    from stream.lifetime import run_service
    from stream.logs import start_logging
    from tocsin.demo import run_demo

    start_logging("warning")
    watched = on_terminal() or port is not None
    run_service(run_demo(port, seconds, stay=watched if stay is None else stay))
