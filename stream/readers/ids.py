"""Ids that have been through a spreadsheet."""

import re
from decimal import Decimal

# Written so that Polars can use it too.
_GROUPED = r"\d{1,3}([,.'\s]\d{3}){3,}"
AS_A_NUMBER = rf"^(\d+[.,]00?|\d([.,]\d+)?[eE]\+\d\d?|\d[.,]\d+[eE]\d\d?|{_GROUPED})$"
_AS_A_NUMBER = re.compile(AS_A_NUMBER)


def restore_id(text: str) -> str | None:
    """Undo number formatting, as in 17.0. None if digits were lost, as in 1.97E+11."""
    if len(text) > 40 or not _AS_A_NUMBER.match(text):
        return text
    if re.fullmatch(_GROUPED, text):
        return re.sub(r"\D", "", text)
    number = Decimal(text.replace(",", "."))
    exact = len(number.as_tuple().digits) > number.adjusted()
    return str(int(number)) if exact else None
