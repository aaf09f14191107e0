"""`tocsin replay`."""

from pathlib import Path
from typing import Annotated

import typer

from detectors.errors import InputError
from tocsin.app import Broker, Config, Encoding, Url, app


@app.command()
def replay(
    files: Annotated[list[Path], typer.Argument(help="Posts or events; - is standard input.")],
    speed: Annotated[
        float | None,
        typer.Option(min=0, help="Times the recorded pace. Default, or 0: as fast as it goes."),
    ] = None,
    broker: Broker = None,
    url: Url = None,
    live: Annotated[
        bool, typer.Option("--live", help="Send it as real, so that it reaches subscribers.")
    ] = False,
    encoding: Encoding = None,
    config: Config = None,
) -> None:
    """Play recordings and print their alerts, or send them to a broker or a daemon."""
    import asyncio

    from stream.logs import start_logging
    from stream.settings import load_settings
    from tocsin.replaying import Replay, broker_or_daemon, local_pipeline

    if broker and url:
        raise InputError("Give either --broker or --url.")
    settings = load_settings(config, broker=broker)
    start_logging("warning")

    async def play() -> None:
        # Only a flag sends records away: a broker in the settings file is for the daemon.
        opening = broker_or_daemon(settings, url) if broker or url else local_pipeline(settings)
        async with opening as destination:
            await Replay(files, encoding, speed, live).to(destination)

    asyncio.run(play())
