"""Invented posts, as each service sends them."""

import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

START_US = int(time.time() - 60) * 10**6


def jetstream(number, **commit):
    usual = {
        "operation": "create",
        "collection": "app.bsky.feed.post",
        "rkey": f"key{number}",
        "record": {"text": f"Post {number}"},
    }
    time_us = START_US + number
    return {
        "did": "did:plc:invented",
        "time_us": time_us,
        "kind": "commit",
        "commit": usual | commit,
    }


def status(number, **fields):
    return {
        "id": str(number),
        "uri": f"https://origin.example/statuses/{number}",
        "created_at": datetime.now(UTC).isoformat(),
        "visibility": "public",
        "content": f"<p>Post {number}</p>",
        "account": {"id": "1", "url": "https://origin.example/@invented"},
    } | fields


def tweet(number, **fields):
    return {
        "id": str(number),
        "edit_history_tweet_ids": [str(number)],
        "created_at": datetime.now(UTC).isoformat(),
        "author_id": "42",
        "text": f"Post {number}",
    } | fields


def item(number, hours_old=0, more=""):
    """An RSS item; with `hours_old=None`, one without a date."""
    if hours_old is not None:
        date = format_datetime(datetime.now(UTC) - timedelta(hours=hours_old))
        more += f"<pubDate>{date}</pubDate>"
    return f"<item><guid>item-{number}</guid><title>Post {number}</title>{more}</item>"


def rss(*items):
    return f'<rss version="2.0"><channel><title>Invented</title>{"".join(items)}</channel></rss>'
