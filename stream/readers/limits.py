"""How much the readers accept. Each limit is well above what real data needs.

JSON may nest as deeply as the interpreter's recursion limit allows, about 1,000 levels.
"""

MB = 1_000_000

# One record on a topic, or one row of a table. Kafka's own default is just over 1 MB.
MAX_RECORD_BYTES = 800_000
# One JSON value in a file, which may be a whole page of results from an API.
MAX_PAGE_BYTES = 32 * MB
# A post's text, or all of an event's. X's longest posts have 25,000 characters.
MAX_TEXT_CHARS = 100_000
MAX_COLUMNS = 5_000
# A table's header must be among its first rows.
MAX_TITLE_ROWS = 50
# Rows held back while waiting for a date that shows whether days or months come first.
MAX_UNSETTLED_ROWS = 200_000

# Past its first EXPANSION_GRACE_BYTES, compressed input may grow at most this many times.
MAX_EXPANSION = 500
EXPANSION_GRACE_BYTES = 256 * MB

# Workbooks and zip archives cannot be streamed. The whole GTD is 100 MB and 28 million cells.
MAX_ARCHIVE_BYTES = 300 * MB
MAX_UNPACKED_WORKBOOK_BYTES = 2_000 * MB
MAX_WORKBOOK_CELLS = 60_000_000
