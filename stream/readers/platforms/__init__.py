"""Each platform's payloads as posts. Saved files and the live sources share these parsers."""

from typing import Any

from detectors.records import Post
from stream.readers.platforms import bluesky, mastodon, x


def platform_posts(record: dict[str, Any]) -> list[Post] | None:
    """The posts in a platform's payload, which may be none. None if it is no platform's."""
    for platform in (bluesky, x, mastodon):
        if platform.recognises(record):
            posts: list[Post] = platform.parse(record)
            return posts
    return None
