"""Posts from a CSV file or a workbook."""

from collections.abc import Iterator

from detectors.errors import InputError
from detectors.records import Post
from stream.readers.day_order import with_day_order
from stream.readers.files import Input
from stream.readers.ids import restore_id
from stream.readers.post_fields import COLUMN_NAMES, check_post, loose_post, post_columns
from stream.readers.rejects import RECORD_ERRORS, OnBad, explain
from stream.readers.sheets import LINE, reject_row
from stream.readers.tables import open_sheet


def table_posts(source: Input, need_time: bool, on_bad: OnBad) -> Iterator[list[Post]]:
    sheet = open_sheet(source, COLUMN_NAMES)
    columns = post_columns(tuple(sheet.columns))
    if "text" not in columns:
        raise InputError(f"{source.name} has no `text` column. {sheet.describe()}")
    if need_time and "created_at" not in columns:
        raise InputError(f"{source.name} has no `created_at` column. {sheet.describe()}")
    blocks = sheet.blocks(list(dict.fromkeys(columns.values())), on_bad)
    ids = [columns[field] for field in ("id", "repost_of") if field in columns]
    dates = columns["created_at"] if need_time else None
    for block, order in with_day_order(source.name, blocks, dates):
        posts = []
        for line, row in zip(block[LINE], block.drop(LINE).iter_rows(named=True), strict=True):
            for column in ids:
                row[column] = row[column] and restore_id(row[column].strip())
            try:
                post = loose_post(row, need_time, order)
                check_post(post, need_time)
                posts.append(post)
            except RECORD_ERRORS as error:
                on_bad(reject_row(line, explain(error), row))
        yield posts
