"""`tocsin record`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from detectors.errors import InputError
from tocsin.app import Broker, Config, DataDir, app
from tocsin.output import tell

if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from contextlib import AbstractContextManager

    from stream.settings import Settings
    from stream.sources.recorder import Recorder


@app.command()
def record(
    file: Annotated[
        Path, typer.Argument(help="A new file; .gz, .bz2, .xz or .zst compresses it. - is output.")
    ] = Path("-"),
    source: Annotated[
        list[str] | None,
        typer.Option(help="A live feed: bluesky, x, mastodon:URL or rss:URL. Repeat it for more."),
    ] = None,
    topic: Annotated[str | None, typer.Option(help="A Kafka topic, such as posts.")] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Record a topic from now on, not what it holds.")
    ] = False,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after this many records.")] = None,
    broker: Broker = None,
    data_dir: DataDir = None,
    config: Config = None,
) -> None:
    """Save live sources or a topic as JSON Lines for `replay`, with authors hashed."""
    from stream.lifetime import run_service
    from stream.logs import start_logging
    from stream.settings import load_settings

    if bool(source) == bool(topic):
        raise InputError("Give either --source or --topic, as in: record --source bluesky a.jsonl")
    flags = {"broker": broker, "data_dir": data_dir}
    settings = load_settings(config, sources={"enabled": source}, **flags)
    work = _of_topic(settings, topic, follow) if topic else _of_sources(settings)
    start_logging("warning")
    with _new_file(file) as output:
        run_service(_record(settings, work, output, seconds, limit))


def _of_sources(settings: "Settings") -> "Callable[[Recorder], Awaitable[None]]":
    from stream.sources.runner import check_sources

    check_sources(settings)
    return lambda recorder: recorder.sources()


def _of_topic(
    settings: "Settings", name: str, follow: bool
) -> "Callable[[Recorder], Awaitable[None]]":
    from stream.topics import PUBLIC

    topics = {topic.name: topic for topic in PUBLIC}
    topic = topics.get(name.removeprefix(f"{settings.kafka.prefix}."))
    if topic is None:
        raise InputError(f"There is no topic {name!r}. The topics are {', '.join(topics)}.")
    if not settings.broker:
        raise InputError("Topics are kept by Kafka, so --topic needs --broker.")
    return lambda recorder: recorder.topic(topic, follow)


def _new_file(path: Path) -> "AbstractContextManager[BinaryIO]":
    import sys
    from contextlib import nullcontext

    from xopen import xopen

    if str(path) == "-":
        return nullcontext(sys.stdout.buffer)
    if path.is_file() and path.stat().st_size:
        raise InputError(f"{path} already exists. Name a new file, or remove it first.")
    return xopen(path, "wb", threads=0)


async def _record(
    settings: "Settings",
    work: "Callable[[Recorder], Awaitable[None]]",
    output: BinaryIO,
    seconds: float | None,
    limit: int | None,
) -> None:
    import asyncio

    from stream.sources.recorder import Recorder

    count = 0

    def write(lines: list[bytes]) -> None:
        nonlocal count
        if wanted := lines[: limit - count] if limit else lines:
            output.write(b"".join(wanted))
            output.flush()
            count += len(wanted)
            if count == limit and not deadline.expired():
                deadline.reschedule(0)

    try:
        async with asyncio.timeout(seconds) as deadline:
            await work(Recorder(settings, write, tell))
    except TimeoutError:
        if not deadline.expired():
            raise
    finally:
        tell(f"Recorded {count:,} records.")
