"""Posts from files, topics and HTTP."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from detectors.records import Post
from stream.readers import limits
from stream.readers.files import Input, open_input
from stream.readers.json_records import decode_file, enclosed, load_object
from stream.readers.platforms import platform_posts, x
from stream.readers.post_fields import EARLIEST, check_post, latest_believable, loose_post
from stream.readers.rejects import RECORD_ERRORS, OnBad, Rejected, explain, usable


class _Plain(msgspec.Struct, gc=False):
    """The common case, which msgspec checks alone. Any other record fails to decode as this."""

    id: Annotated[str, msgspec.Meta(min_length=1)] | int
    text: str
    created_at: datetime | None = None
    author: str | None = None
    source: str | None = None
    url: str | None = None
    repost_of: str | None = None
    exercise: str | None = None
    version: Literal[1] = 1

    # A value in any of these calls for a closer look.
    deleted: None = None
    author_id: None = None
    user: None = None
    user_id: None = None
    username: None = None
    id_str: None = None
    full_text: None = None
    note_tweet: None = None
    public_metrics: None = None
    referenced_tweets: None = None
    edit_history_tweet_ids: None = None


_decode_plain = msgspec.json.Decoder(_Plain).decode


def decode_posts(values: Sequence[bytes]) -> tuple[list[Post], list[Rejected]]:
    """Each value gives exactly one post, with a believable time, or one reject; both in order."""
    return _decode(values, need_time=True, in_file=False)


def read_posts(
    path: Path, on_bad: OnBad, *, encoding: str | None = None, need_time: bool = False
) -> Iterator[list[Post]]:
    """Stream a file of posts in any form, in batches. Deletions are among them."""
    with open_input(path, encoding) as source:
        yield from posts_from(source, on_bad, need_time)


def posts_from(source: Input, on_bad: OnBad, need_time: bool) -> Iterator[list[Post]]:
    if source.is_json:
        decode = partial(_decode, need_time=need_time, in_file=True)
        return usable(source.name, "posts", partial(decode_file, source, decode), on_bad)
    from stream.readers.post_tables import table_posts  # Only tables need Polars.

    return usable(source.name, "posts", partial(table_posts, source, need_time), on_bad)


def _decode(
    values: Sequence[bytes], need_time: bool, in_file: bool
) -> tuple[list[Post], list[Rejected]]:
    posts: list[Post] = []
    rejects: list[Rejected] = []
    latest, short = latest_believable(), limits.MAX_TEXT_CHARS
    # Every post on the stream passes through this loop, so the plain case is written inline.
    for index, value in enumerate(values):
        try:
            p = _decode_plain(value)
        except RECORD_ERRORS:
            pass
        else:
            time = p.created_at
            if time and not time.tzinfo:
                time = time.replace(tzinfo=UTC)
            if len(value) <= short and (not need_time or (time and EARLIEST <= time <= latest)):
                post = Post(str(p.id), p.text, time, p.author, p.source, p.url, p.repost_of)
                post.exercise = p.exercise
                posts.append(post)
                continue
        for found in _any_posts(index, value, need_time, in_file):
            if isinstance(found, Post):
                posts.append(found)
            else:
                rejects.append(found)
    return posts, rejects


def _any_posts(
    index: int, value: bytes, need_time: bool, in_file: bool
) -> Iterator[Post | Rejected]:
    """In a file, a value may hold many posts or none, and a bad one spares its neighbours."""
    try:
        outer = load_object(value, limits.MAX_PAGE_BYTES if in_file else limits.MAX_RECORD_BYTES)
    except RECORD_ERRORS as error:
        yield Rejected(index, explain(error), value)
        return
    for record in enclosed(outer) if in_file and not x.recognises(outer) else [outer]:
        try:
            posts = _posts_in(record, need_time)
            yield from posts if in_file else [_only(posts)]
        except RECORD_ERRORS as error:
            original = value if record is outer else msgspec.json.encode(record)
            yield Rejected(index, explain(error), original)


def _posts_in(record: dict[str, Any], need_time: bool) -> list[Post]:
    posts = platform_posts(record)
    if posts is None:
        posts = [loose_post(record, need_time)]
    for post in posts:
        check_post(post, need_time)
    return posts


def _only(posts: list[Post]) -> Post:
    if not posts:
        raise ValueError("the message holds no post: it is a like, a follow or a notice")
    if len(posts) > 1:
        raise ValueError(f"the record holds {len(posts)} posts; send one in each, or replay a file")
    return posts[0]
