"""`tocsin dead-letters`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from detectors.errors import InputError
from tocsin.app import Broker, Config, DataDir, Url, app
from tocsin.output import on_terminal, show_rows, tell, write_json_lines

if TYPE_CHECKING:
    from stream.messages import DeadLetter
    from stream.settings import Settings


@app.command("dead-letters")
def dead_letters(
    ids: Annotated[list[str] | None, typer.Argument(help="Only these letters.")] = None,
    resubmit: Annotated[bool, typer.Option("--resubmit", help="Send them in again.")] = False,
    fixed: Annotated[
        Path | None, typer.Option(help="Resubmit this file in place of one letter's bytes.")
    ] = None,
    original: Annotated[bool, typer.Option("--original", help="Print just their bytes.")] = False,
    url: Url = None,
    broker: Broker = None,
    data_dir: DataDir = None,
    config: Config = None,
) -> None:
    """List the records that could not be read, or resubmit them."""
    import asyncio

    from stream.settings import load_settings

    settings = load_settings(config, broker=broker, data_dir=data_dir)
    letters = _chosen(asyncio.run(_fetch(settings, url)), ids)
    if fixed:
        if len(letters) != 1:
            raise InputError("--fixed replaces one letter: give its id.")
        letters[0].original = fixed.read_bytes()
    if resubmit or fixed:
        unread = asyncio.run(_resubmit(settings, url, letters))
        for letter in unread:
            tell(f"{letter.id} still cannot be read: {letter.reason}")
        tell(f"Resubmitted {len(letters) - len(unread):,} of {len(letters):,}.")
        raise typer.Exit(1 if unread else 0)
    _show(letters, original)


def _chosen(letters: "list[DeadLetter]", ids: list[str] | None) -> "list[DeadLetter]":
    by_id = {letter.id: letter for letter in letters}
    if unknown := [id for id in ids or () if id not in by_id]:
        raise InputError(f"There is no dead letter {unknown[0]}.")
    return [by_id[id] for id in ids] if ids else letters


async def _fetch(settings: "Settings", url: str | None) -> "list[DeadLetter]":
    from contextlib import closing

    from stream.client import DaemonClient
    from stream.connection import connect, mirror
    from stream.store import Store
    from stream.topics import DEAD_LETTERS

    if url:
        async with DaemonClient(url, settings) as client:
            return await client.list_dead_letters()
    if not settings.broker and not settings.store_path.exists():
        raise InputError(f"There is no store in {settings.data_dir}. Give --data-dir or --url.")
    with closing(Store(":memory:" if settings.broker else settings.store_path)) as store:
        if settings.broker:
            async with connect(settings, store) as publish:
                await mirror(publish.transport, store, DEAD_LETTERS)
        return list(store.dead_letters())


async def _resubmit(
    settings: "Settings", url: str | None, letters: "list[DeadLetter]"
) -> "list[DeadLetter]":
    from stream.web.address import base_url
    from tocsin.replaying import broker_or_daemon

    if not url and not settings.broker:
        url = base_url(settings.host, settings.port)
    async with broker_or_daemon(settings, url) as destination:
        return list(await destination.resubmit(letters))


def _show(letters: "list[DeadLetter]", original: bool) -> None:
    import sys

    if on_terminal():
        shown = None if original else 60
        rows = (
            (x.id, f"{x.time:%F %T}", x.topic, x.origin, x.reason, repr(x.original[:shown])[2:-1])
            for x in letters
        )
        show_rows(("id", "time", "topic", "origin", "reason", "record"), rows)
    elif original:
        sys.stdout.buffer.writelines(letter.original.rstrip(b"\n") + b"\n" for letter in letters)
    else:
        write_json_lines(letters)
