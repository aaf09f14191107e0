"""Read a file without being told whether it holds posts or events."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from detectors.events import Event
from detectors.records import Post
from stream.readers import limits
from stream.readers.files import Input, open_input
from stream.readers.json_records import enclosed, json_records, load_object
from stream.readers.platforms import platform_posts
from stream.readers.post_fields import COLUMN_NAMES, post_columns
from stream.readers.posts import posts_from
from stream.readers.rejects import RECORD_ERRORS, OnBad


def read_any(
    path: Path, on_bad: OnBad, *, encoding: str | None = None
) -> Iterator[list[Post] | list[Event]]:
    """Stream a file's posts, each with a believable time, or else its events."""
    with open_input(path, encoding) as source:
        if _holds_events(source):
            from stream.readers.events import events_from

            yield from events_from(source, on_bad)
        else:
            yield from posts_from(source, on_bad, need_time=True)


def _holds_events(source: Input) -> bool:
    columns = _json_keys(source) if source.is_json else _header(source)
    if not columns or ("text" in post_columns(columns) and "created_at" in columns):
        return False
    from stream.readers.event_formats import describes_events  # It imports Polars.

    return describes_events(columns)


def _header(source: Input) -> tuple[str, ...]:
    from stream.readers import event_formats
    from stream.readers.tables import open_sheet

    return tuple(open_sheet(source, COLUMN_NAMES | event_formats.COLUMN_NAMES).columns)


def _json_keys(source: Input) -> tuple[str, ...]:
    """The keys of the first readable record; none for a platform's payload."""
    for _, values in json_records(replace(source, chunks=source.look_ahead())):
        for value in values:
            try:
                outer = load_object(value, limits.MAX_PAGE_BYTES)
                for record in enclosed(outer):
                    known = platform_posts(outer) is not None or platform_posts(record) is not None
                    return () if known else tuple(record)
            except RECORD_ERRORS:
                continue
    return ()
