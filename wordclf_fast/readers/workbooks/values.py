"""The values of cells, as text."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable

from wordclf_fast.readers.tables.cells import quoted

# A workbook has _x000D_ for a carriage return, and the like for all that XML cannot hold.
_ESCAPES = re.compile("(?:_x[0-9A-Fa-f]{4}_)+")
_TO_ESCAPE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def text_of(value: object) -> str:
    """A number has all its digits and a date is in ISO 8601, whatever their cells' formats."""
    if isinstance(value, str):
        return _ESCAPES.sub(_unescaped, value) if "_x" in value else value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):  # in hours, where Python would count days
        hours, rest = divmod(abs(value), datetime.timedelta(hours=1))
        return f"{'-' * (value.days < 0)}{hours}{str(rest).removeprefix('0')}"
    return str(value).removesuffix(".0")


def _unescaped(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be", "replace")


def escaped(text: str) -> str:
    """As a workbook stores it."""
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def delimited(texts: Iterable[str], delimiter: bytes) -> bytes:
    """A table's row, with no line end."""
    return delimiter.join([quoted(text, delimiter) for text in texts])
