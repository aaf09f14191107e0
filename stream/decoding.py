"""Turn a topic's bytes into records, and what cannot be read into dead letters."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec

from detectors.records import derive_id
from stream.messages import DeadLetter
from stream.readers.posts import decode_posts
from stream.readers.rejects import Rejected
from stream.topics import EVENTS, POSTS, Topic

# In base64, this much still fits a record on the dead letters' topic.
MAX_KEPT_BYTES = 16 * 2**20
MAX_REASON_LENGTH = 500


def decode(topic: Topic, values: Sequence[bytes]) -> tuple[list[Any], list[Rejected]]:
    if topic is POSTS:
        return decode_posts(values)
    if topic is EVENTS:
        from stream.readers.events import decode_events  # It brings polars, which is slow to load.

        return decode_events(values)
    return _decode_strictly(msgspec.json.Decoder(topic.carries).decode, values)


def _decode_strictly(
    decode_one: Callable[[bytes], Any], values: Sequence[bytes]
) -> tuple[list[Any], list[Rejected]]:
    items, rejects = [], []
    for index, value in enumerate(values):
        try:
            items.append(decode_one(value))
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            rejects.append(Rejected(index, str(error), value))
    return items, rejects


def dead_letter(topic: Topic, origin: str, reason: str, original: bytes) -> DeadLetter:
    reason = reason[:MAX_REASON_LENGTH]
    if len(original) > MAX_KEPT_BYTES:
        reason += f" (only the first {MAX_KEPT_BYTES:,} of {len(original):,} bytes are kept)"
    kept = original[:MAX_KEPT_BYTES]
    return DeadLetter(
        id=derive_id(topic.name, origin, kept),
        topic=topic.name,
        origin=origin,
        reason=reason,
        time=datetime.now(UTC),
        original=kept,
    )
