"""Write text as a cell of a delimited table."""

from __future__ import annotations

import re

# A sign alone, or before a plain number, is no formula.
_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.,]*\Z))")


def as_text_cell(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would otherwise take it for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def quoted(text: str, delimiter: bytes) -> bytes:
    """In UTF-8, and in quotes if it needs them."""
    cell = text.encode()
    needs_quotes = delimiter in cell or b'"' in cell or b"\n" in cell or b"\r" in cell
    return b'"%b"' % cell.replace(b'"', b'""') if needs_quotes else cell
