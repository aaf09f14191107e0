"""Keep other people's text inert in a terminal or a spreadsheet."""

import re

# Control characters drive a terminal; direction overrides can disguise a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA_START = r"^([=+\-@\t\r])"


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def spreadsheet_cell(text: str) -> str:
    return re.sub(FORMULA_START, r"'\1", text)
