"""Bluesky: the frames of Jetstream's /subscribe endpoint."""

from typing import Any

import msgspec

from detectors.records import Post
from stream.readers.times import from_epoch

SOURCE = "bluesky"
POSTS = "app.bsky.feed.post"


class _Card(msgspec.Struct):
    title: str = ""


class _Embed(msgspec.Struct):
    external: _Card | None = None


class _Record(msgspec.Struct):
    text: str = ""
    embed: _Embed | None = None


class _Commit(msgspec.Struct):
    operation: str
    collection: str
    rkey: str
    record: Any = None  # Its shape depends on the collection.


class Frame(msgspec.Struct):
    did: str
    time_us: int  # When Jetstream saw it. A record's own `createdAt` is whatever its client says.
    commit: _Commit | None = None


def recognises(record: dict[str, Any]) -> bool:
    return "did" in record and "time_us" in record


def parse(record: dict[str, Any]) -> list[Post]:
    return posts_in(msgspec.convert(record, Frame))


def posts_in(frame: Frame) -> list[Post]:
    """Likes, follows, reposts and account changes carry no text, and give no post."""
    commit = frame.commit
    if commit is None or commit.collection != POSTS:
        return []
    uri, time = f"at://{frame.did}/{POSTS}/{commit.rkey}", from_epoch(frame.time_us)
    if commit.operation == "delete":
        return [Post(uri, "", time, source=SOURCE, deleted=True)]
    url = f"https://bsky.app/profile/{frame.did}/post/{commit.rkey}"
    return [Post(uri, _text(msgspec.convert(commit.record, _Record)), time, frame.did, SOURCE, url)]


def _text(record: _Record) -> str:
    """A shared article's headline is often only on its link card."""
    headline = record.embed.external.title if record.embed and record.embed.external else ""
    return record.text if headline in record.text else f"{record.text}\n{headline}".lstrip("\n")
