"""Authors are kept only as salted hashes, which is enough to count witnesses."""

import hashlib
from collections.abc import Iterable

from detectors.records import Post

HASHED = "hash:"


def hide_authors(posts: Iterable[Post], salt: bytes) -> None:
    """Replace each author in place. One that is already hashed stays as it is."""
    for post in posts:
        if post.author and not post.author.startswith(HASHED):
            digest = hashlib.blake2b(post.author.encode(), key=salt, digest_size=12)
            post.author = HASHED + digest.hexdigest()
