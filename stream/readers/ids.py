"""Ids that have been through a spreadsheet."""

import re
from decimal import Decimal

# Written so that Polars can use it too.
AS_A_NUMBER = r"^(\d+[.,]0+|\d([.,]\d+)?[eE]\+\d\d?|\d[.,]\d+[eE]\d\d?|\d{1,3}(,\d{3}){2,})$"
_AS_A_NUMBER = re.compile(AS_A_NUMBER)


def restore_id(text: str) -> str | None:
    """Undo number formatting, as in 17.0. None if digits were lost, as in 1.97E+11."""
    if not _AS_A_NUMBER.match(text):
        return text
    number = Decimal(text.replace(",", "" if text.count(",") > 1 else "."))
    exact = len(number.as_tuple().digits) > number.adjusted()
    return str(int(number)) if exact else None
