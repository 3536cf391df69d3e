"""A sheet's own XML, for what openpyxl does not tell as it streams, and would not write again."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import IO, Any, NamedTuple

from lxml import etree

from wordclf_fast.readers.compression import import_extra

references = import_extra("openpyxl.utils.cell", "A workbook")

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
ROW, CELL, VALUE, FORMULA = (MAIN + name for name in ("row", "c", "v", "f"))
MOST_ROWS, MOST_COLUMNS = 1 << 20, 1 << 14  # of a sheet, in Excel


class Outline(NamedTuple):
    """What one pass over a sheet shows. Rows and columns count from 1."""

    frame: Any  # the XML without its rows: the widths of columns, merged cells, filters and so on
    height: int  # the last row with a value or a formula
    width: int  # the last such column
    has_formulas: bool
    unsaved: dict[int, list[int]]  # by row, the columns whose formulas have no saved value


class RowElements:
    """Gives each row's number and element in turn, and drops it unless the caller has moved it."""

    def __init__(self, part: IO[bytes]) -> None:
        self._events: Any = etree.iterparse(part, tag=ROW, resolve_entities=False)

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        number = 0
        # A row waits for the next, since the parser may still be adding to the text after it.
        for row, _ in pairwise(chain((row for _, row in self._events), [None])):
            assert row is not None
            last, number = number, int(float(row.get("r", number + 1)))
            if number <= last:
                raise ValueError(f"row {number} is out of order")
            parent = row.getparent()
            yield number, row
            if row.getparent() is parent:
                row.clear()
                parent.remove(row)

    @property
    def frame(self) -> Any:
        """What is left once all rows have been given."""
        return self._events.root


def column_of(cell: Any) -> int:
    """A cell with no reference stands just after the one before it."""
    steps = 0
    while cell is not None and not cell.get("r"):
        cell, steps = cell.getprevious(), steps + 1
    if cell is None:
        return steps
    return steps + int(references.column_index_from_string(cell.get("r").rstrip("0123456789")))


def outline_of(part: IO[bytes]) -> Outline:
    rows, height, width, has_formulas = RowElements(part), 0, 0, False
    unsaved: dict[int, list[int]] = {}
    for number, row in rows:
        last = next((cell for cell in row.iterchildren(CELL, reversed=True) if len(cell)), None)
        if last is not None:
            height, width = number, max(width, column_of(last))
        for formula in row.iter(FORMULA):
            has_formulas, cell = True, formula.getparent()
            if cell.get("t") not in ("str", "inlineStr") and not cell.findtext(VALUE):
                unsaved.setdefault(number, []).append(column_of(cell))
    return Outline(rows.frame, height, width, has_formulas, unsaved)
