"""X: API v1.1 and v2 payloads, and twarc2's pages and flattened posts."""

import re
from datetime import datetime
from typing import Any

import msgspec

from detectors.records import Post
from stream.readers.times import from_epoch, parse_time

SOURCE = "x"

V1_MARKS = ("id_str", "full_text", "extended_tweet", "retweeted_status")
V2_MARKS = ("edit_history_tweet_ids", "referenced_tweets", "note_tweet", "public_metrics")
_V1_NOTICES = {"limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}
_PAGE_MARKS = {"includes", "matching_rules", "__twarc"}

_RETWEET_PREFIX = re.compile(r"RT @\w+: ")
_ID_EPOCH_MS = 1_288_834_974_657
_FIRST_TIMED_ID = 10**14  # Ids from before November 2010 were only counted up.


class _Ref(msgspec.Struct):
    id: int | str | None = None
    id_str: str | None = None  # JavaScript tools round `id`, so this comes first.

    @property
    def key(self) -> str:
        return self.id_str or str(self.id or "")


class _Body(_Ref):
    text: str | None = None
    full_text: str | None = None


class _Tweet(_Body):
    """A post of either version, or a reference to one, which twarc2 fills in."""

    created_at: str | int | None = None
    type: str | None = None
    user: _Ref | None = None
    author_id: int | str | None = None
    extended_tweet: _Body | None = None
    note_tweet: _Body | None = None
    retweeted_status: "_Tweet | None" = None
    referenced_tweets: "list[_Tweet] | None" = None
    edit_history_tweet_ids: list[str] | None = None

    @property
    def first_id(self) -> str:
        """Each edit has a new id. The first one names the post."""
        return self.edit_history_tweet_ids[0] if self.edit_history_tweet_ids else self.key

    @property
    def whole_text(self) -> str | None:
        body = self.note_tweet or self.extended_tweet or self
        return body.full_text or body.text


class _Includes(msgspec.Struct):
    tweets: list[_Tweet] = []


class _Page(msgspec.Struct):
    data: list[_Tweet] | _Tweet = []
    includes: _Includes = msgspec.field(default_factory=_Includes)


class _Deletion(msgspec.Struct):
    status: _Ref | None = None  # v1.1
    timestamp_ms: str | int | None = None
    tweet: _Ref | None = None  # v2's compliance stream
    event_at: str | None = None


def recognises(record: dict[str, Any]) -> bool:
    if "text" in record or "full_text" in record:
        return _is_tweet(record)
    if "data" not in record:
        empty_page = isinstance(record.get("meta"), dict) and "result_count" in record["meta"]
        return empty_page or (len(record) == 1 and record.keys() <= {"delete", *_V1_NOTICES})
    data = record["data"]
    first = data[0] if data and isinstance(data, list) else data
    marked = isinstance(first, dict) and (_is_tweet(first) or "delete" in first)
    return marked or not _PAGE_MARKS.isdisjoint(record)


def _is_tweet(record: dict[str, Any]) -> bool:
    if "id_str" in record or any(mark in record for mark in V2_MARKS):
        return True
    by_number = "author_id" in record or isinstance(record.get("user"), dict)
    has_x_id = _time_in(str(record.get("id"))) is not None
    return has_x_id and (by_number or any(mark in record for mark in V1_MARKS))


def parse(record: dict[str, Any]) -> list[Post]:
    if "text" in record or "full_text" in record:
        return [_post(msgspec.convert(record, _Tweet), {})]
    body = record.get("data", record)
    if isinstance(body, dict) and "delete" in body:
        return _deleted(msgspec.convert(body["delete"], _Deletion))
    page = msgspec.convert(record, _Page)
    included = {tweet.key: tweet for tweet in page.includes.tweets}
    tweets = page.data if isinstance(page.data, list) else [page.data]
    return [_post(tweet, included) for tweet in tweets]


def _post(tweet: _Tweet, included: dict[str, _Tweet]) -> Post:
    text = tweet.whole_text
    if text is None or not tweet.key:
        raise ValueError("the X payload lacks an id or a text")
    retweeted = (ref for ref in tweet.referenced_tweets or () if ref.type == "retweeted")
    original = tweet.retweeted_status or next(retweeted, None)
    if original:
        original = included.get(original.key, original)
        if original.whole_text:  # A retweet's own text is cut short.
            prefix = _RETWEET_PREFIX.match(text)
            text = (prefix[0] if prefix else "") + original.whole_text
    return Post(
        id=tweet.first_id,
        text=text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
        created_at=parse_time(tweet.created_at) if tweet.created_at else _time_in(tweet.key),
        author=(tweet.user.key if tweet.user else str(tweet.author_id or "")) or None,
        source=SOURCE,
        url=f"https://x.com/i/web/status/{tweet.key}",
        repost_of=original.first_id if original else None,
    )


def _deleted(deletion: _Deletion) -> list[Post]:
    post = deletion.status or deletion.tweet
    if post is None:  # Of a like or a direct message.
        return []
    stamp = deletion.timestamp_ms or deletion.event_at
    time = parse_time(stamp) if stamp else _time_in(post.key)
    return [Post(post.key, "", time, source=SOURCE, deleted=True)]


def _time_in(post_id: str) -> datetime | None:
    """An id's high bits count the milliseconds since X's own epoch."""
    if post_id.isdecimal() and len(post_id) < 20 and int(post_id) >= _FIRST_TIMED_ID:
        return from_epoch((int(post_id) >> 22) + _ID_EPOCH_MS)
    return None
