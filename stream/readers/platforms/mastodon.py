"""Mastodon: statuses, bare or in the frames of the streaming API."""

from datetime import datetime
from typing import Any

import msgspec

from detectors.records import Post
from stream.readers.markup import text_of
from stream.readers.times import from_epoch, parse_time

SOURCE = "mastodon"


class _Account(msgspec.Struct):
    url: str | None = None  # The same on every server, which `id` and `acct` are not.
    acct: str | None = None


class Status(msgspec.Struct):
    id: str | int  # On the server that sent it.
    created_at: str
    content: str
    account: _Account
    uri: str | None = None  # The same on every server.
    url: str | None = None
    spoiler_text: str | None = None
    visibility: str = "public"
    reblog: "Status | None" = None


def recognises(record: dict[str, Any]) -> bool:
    if "event" in record and "stream" in record:
        return True
    return "content" in record and isinstance(record.get("account"), dict)


def parse(record: dict[str, Any]) -> list[Post]:
    if "content" in record:
        return [to_post(msgspec.convert(record, Status))]
    payload = str(record.get("payload"))
    if record["event"] == "delete":
        return [deletion(payload, _time_in(payload))]
    if record["event"] in ("update", "status.update"):
        return [to_post(msgspec.json.decode(payload, type=Status))]
    return []


def to_post(status: Status) -> Post:
    original = status.reblog or status
    return Post(
        id=str(status.id),
        text="\n".join(filter(None, (original.spoiler_text, text_of(original.content)))),
        created_at=parse_time(status.created_at),
        author=status.account.url or status.account.acct,
        source=SOURCE,
        url=original.url or original.uri,
        repost_of=str(status.reblog.id) if status.reblog else None,
    )


def deletion(post_id: str, time: datetime | None) -> Post:
    return Post(post_id, "", time, source=SOURCE, deleted=True)


def _time_in(status_id: str) -> datetime | None:
    """A saved deletion has no time of its own, but an id's high bits are Unix milliseconds."""
    timed = status_id.isdecimal() and len(status_id) in range(17, 20)
    return from_epoch(int(status_id) >> 16) if timed else None
