"""Files for the commands. Bad rows are reported on standard error, and the rest is kept."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tocsin.output import tell

if TYPE_CHECKING:
    import polars as pl

    from detectors.records import Post
    from stream.readers.rejects import Rejected

BAD_ROWS_SHOWN = 20


class BadRows:
    """An `on_bad` that shows the first bad rows, and on leaving `with` counts them all."""

    def __init__(self, path: Path) -> None:
        self.name = "Standard input" if str(path) == "-" else str(path)
        self.count = 0

    def __call__(self, rejected: "Rejected") -> None:
        self.count += 1
        if self.count <= BAD_ROWS_SHOWN:
            tell(f"{self.name}, line {rejected.where}: skipped: {rejected.reason}")

    def __enter__(self) -> "BadRows":
        return self

    def __exit__(self, *_: object) -> None:
        if self.count > BAD_ROWS_SHOWN:
            tell(f"{self.name}: {self.count:,} bad records were skipped in all.")


def posts_in(path: Path, encoding: str | None) -> Iterator[list["Post"]]:
    """The file's posts in batches, without its notices of deletion."""
    from stream.readers.posts import read_posts

    with BadRows(path) as report:
        for batch in read_posts(path, report, encoding=encoding):
            if posts := [post for post in batch if not post.deleted]:
                yield posts


def events_in(path: Path, encoding: str | None) -> "pl.DataFrame":
    from stream.readers.events import read_event_table

    with BadRows(path) as report:
        return read_event_table(path, report, encoding=encoding)
