"""`tocsin alerts`: list, follow or export alerts."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from detectors.errors import InputError
from tocsin.app import Broker, Config, DataDir, Url, app
from tocsin.output import on_terminal, tell

if TYPE_CHECKING:
    from stream.settings import Settings
    from stream.sinks.subscribe import Batches, Reading


class Format(StrEnum):
    LINES = "lines"
    CSV = "csv"
    GEOJSON = "geojson"
    CAP = "cap"


def _filter(help: str, metavar: str | None = None) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        help=help, metavar=metavar, rich_help_panel="Filters"
    )
    return option


@app.command()
def alerts(
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Wait for new alerts.")] = False,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="An export holds each incident once.")
    ] = Format.LINES,
    since: Annotated[str | None, _filter("A date, a time, or an age: 90m, 2h, 7d.", "WHEN")] = None,
    kind: Annotated[list[str] | None, _filter("incident, event, link, risk or source.")] = None,
    severity: Annotated[
        str | None, _filter("At least: minor, moderate, serious, severe or extreme.")
    ] = None,
    confidence: Annotated[float | None, _filter("At least this, from 0 to 1.")] = None,
    country: Annotated[list[str] | None, _filter("Two-letter codes, as PK,AF.")] = None,
    near: Annotated[str | None, _filter("Within a radius of a point.", "LAT,LON,KM")] = None,
    exercise: Annotated[str, _filter("Replayed alerts: include, exclude or only.")] = "include",
    url: Url = None,
    broker: Broker = None,
    data_dir: DataDir = None,
    config: Config = None,
) -> None:
    """List, follow or export alerts, from the daemon, its store or Kafka."""
    import asyncio

    from stream.settings import load_settings
    from stream.sinks import subscribe
    from stream.sinks.filter import parse_filter, parse_since

    if follow and format != Format.LINES:
        raise InputError("An export is one finished document, so it cannot go with --follow.")
    if sum(place is not None for place in (url, broker, data_dir)) > 1:
        raise InputError("Give only one of --url, --broker and --data-dir.")
    conditions = {
        "kind": ",".join(kind or ()),
        "severity": severity,
        "confidence": confidence,
        "country": ",".join(country or ()),
        "near": near,
        "exercise": exercise,
    }
    start = parse_since(since) if since else None
    reading = subscribe.Reading(parse_filter(conditions), start, follow, tell)
    settings = load_settings(config, broker=broker, data_dir=data_dir)
    if url:
        batches = subscribe.from_daemon(url, settings, reading)
    elif broker:
        batches = subscribe.from_broker(settings, reading)
    elif data_dir:
        batches = subscribe.from_store(settings.store_path, reading)
    else:
        batches = _from_this_machine(settings, reading)
    asyncio.run(_show(batches) if format == Format.LINES else _export(batches, format))


async def _from_this_machine(settings: "Settings", reading: "Reading") -> "Batches":
    """The local daemon if one runs; otherwise its store, or failing that its broker."""
    from stream.sinks import subscribe
    from stream.web.address import base_url

    started = False
    try:
        url = base_url(settings.host, settings.port)
        async for batch in subscribe.from_daemon(url, settings, reading):
            started = True
            yield batch
        return
    except subscribe.NoDaemon:
        if started:  # Starting afresh elsewhere would repeat what was shown.
            raise
    if settings.broker and not settings.store_path.exists():
        batches = subscribe.from_broker(settings, reading)
    else:
        tell(f"No daemon answers at {url}, so this reads the store.")
        batches = subscribe.from_store(settings.store_path, reading)
    async for batch in batches:
        yield batch


async def _show(batches: "Batches") -> None:
    from tocsin.alert_view import show_alerts

    shown = 0
    async for batch in batches:
        show_alerts(batch)
        shown += len(batch)
    if not shown and on_terminal():
        tell("No alerts match.")


async def _export(batches: "Batches", format: Format) -> None:
    import sys

    from stream.sinks.cap import cap_feed
    from stream.sinks.exports import as_csv, as_geojson, newest_first

    timelines = newest_first([alert async for batch in batches for alert in batch])
    if format == Format.CAP:
        document = cap_feed((timeline[-1], timeline[:-1], None) for timeline in timelines)
    else:
        write = as_csv if format == Format.CSV else as_geojson
        document = write(timeline[-1] for timeline in timelines)
    sys.stdout.buffer.write(document)
    sys.stdout.buffer.flush()
