"""Posts from loosely named fields: a row of an export, or JSON that is no platform's."""

import functools
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from detectors.records import Post, derive_id
from stream.readers import limits
from stream.readers.ids import restore_id
from stream.readers.names import bare, match_columns
from stream.readers.platforms import x
from stream.readers.rejects import shown
from stream.readers.times import Order, parse_time

# Each field's usual names in exports, the most trusted first.
SPELLINGS = {
    "id": ("id_str", "id", "tweet_id", "post_id", "status_id", "message_id", "uri"),
    "text": (
        *("full_text", "text", "tweet_text", "post_text", "raw_content", "content"),
        *("tweet", "message", "body", "post"),
    ),
    "created_at": (
        *("created_at", "timestamp", "datetime", "created", "created_utc", "created_time"),
        *("posted_at", "published_at", "published", "tweet_created_at", "timestamp_ms"),
        *("date", "time"),
    ),
    "clock": ("time",),
    "author": (
        *("author", "author_id", "user_id", "user", "username", "screen_name"),
        *("user_screen_name", "handle"),
    ),
    "source": ("source", "platform"),
    "url": ("url", "link", "permalink", "tweet_url"),
    "repost_of": ("repost_of", "referenced_tweets.retweeted.id", "retweet_id"),
    "deleted": ("deleted",),
    "exercise": ("exercise",),
    "version": ("version",),
    # In X's own exports, `source` names the author's app.
    "from_x": ("public_metrics.retweet_count", "edit_history_tweet_ids", "retweet_count"),
}
COLUMN_NAMES = frozenset(bare(name) for names in SPELLINGS.values() for name in names)

EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)


def latest_believable() -> datetime:
    return datetime.now(UTC) + timedelta(days=1)


@functools.lru_cache(maxsize=64)
def post_columns(columns: tuple[str, ...]) -> dict[str, str]:
    """The column that holds each field."""
    found = match_columns(columns, SPELLINGS)
    if bare(found.get("created_at", "")) != "date":
        found.pop("clock", None)
    return found


def loose_post(record: dict[str, Any], need_time: bool, order: Order | None = None) -> Post:
    fields = {field: record[column] for field, column in post_columns(tuple(record)).items()}
    if fields.get("version") not in (None, 1, "1"):
        raise ValueError(f"version {shown(fields['version'])} is not one that this Tocsin reads")
    deleted = str(fields.get("deleted")).lower() in ("true", "1", "yes")
    text = "" if deleted else fields.get("text")
    if not isinstance(text, str):
        raise ValueError("the post has no text" if text is None else "`text` is not a string")
    time = _time(fields, need_time, order)
    author = _author(fields.get("author"))
    return Post(
        id=_id(fields.get("id")) or derive_id(time, author, text),
        text=text,
        created_at=time,
        author=author,
        source=x.SOURCE if "from_x" in fields else _string(fields.get("source")),
        url=_string(fields.get("url")),
        repost_of=_id(fields.get("repost_of")),
        deleted=deleted,
        exercise=_string(fields.get("exercise")),
    )


def check_post(post: Post, need_time: bool) -> None:
    """Refuse what would not fit on a topic, or would move the stream's clock absurdly."""
    if len(post.text) > limits.MAX_TEXT_CHARS:
        raise ValueError(f"the text is longer than {limits.MAX_TEXT_CHARS:,} characters")
    if len(msgspec.json.encode(post)) > limits.MAX_RECORD_BYTES:
        raise ValueError(f"the post is longer than {limits.MAX_RECORD_BYTES:,} bytes")
    if not need_time:
        return
    if post.created_at is None:
        raise ValueError("the post has no time (`created_at`)")
    if post.created_at < EARLIEST:
        raise ValueError(f"the time {post.created_at.isoformat()} is before 2000")
    if post.created_at > latest_believable():
        raise ValueError(f"the time {post.created_at.isoformat()} is more than a day ahead")


def _time(fields: dict[str, Any], needed: bool, order: Order | None) -> datetime | None:
    value = fields.get("created_at")
    if value in (None, ""):
        return None
    if isinstance(value, str) and (clock := _string(fields.get("clock"))):
        # A workbook gives a date a midnight, and a time of day a date.
        value = f"{value.removesuffix(' 00:00:00')} {clock.removeprefix('1899-12-31 ')}"
    try:
        return parse_time(value, order)
    except ValueError:
        if needed:
            raise
        return None


def _id(value: object) -> str | None:
    if isinstance(value, bool | list | dict):
        raise ValueError(f"{shown(value)} is not an id")
    if isinstance(value, float):  # Past 2**53, a float has lost the id's last digits.
        return restore_id(str(value)) if abs(value) < 2**53 else None
    return None if value is None else str(value) or None


def _author(value: object) -> str | None:
    if isinstance(value, dict):
        value = next(
            (value[key] for key in ("id", "did", "username", "name") if key in value), None
        )
    return _string(value)


def _string(value: object) -> str | None:
    return (str(value).strip() or None) if isinstance(value, str | int) else None
