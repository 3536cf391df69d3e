"""Some columns of a workbook's sheet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import compress, islice
from typing import Any

import numpy as np

from wordclf_fast._native import row_text
from wordclf_fast.readers.batches.batch import MOST_ROWS, Batch, Format
from wordclf_fast.readers.batches.columns import Columns, Mask, as_cells, flattened, free_names
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.streams import BLOCK
from wordclf_fast.readers.tables.cells import as_text_cell
from wordclf_fast.readers.workbooks import UNSAVED, Sheet
from wordclf_fast.readers.workbooks.values import delimited, text_of

_CELL_SIZE = 16  # bytes that a cell counts for in a batch's size, beyond its text


def sheet_batches(source: Input, columns: Sequence[str], wanted: str | None) -> Iterator[Batch]:
    """The rows under the header. The last batch may have none."""
    sheet = Sheet(source, columns, wanted)
    rows, first, size = [], sheet.header_row + 1, 0
    for row in islice(sheet.rows(), sheet.header_row, None):
        rows.append(row)
        size += _CELL_SIZE * len(row) + sum([len(c.value) for c in row if type(c.value) is str])
        if size >= BLOCK or len(rows) == MOST_ROWS:
            yield SheetRows(source, first, size, sheet, rows)
            rows, first, size = [], first + len(rows), 0
    yield SheetRows(source, first, size, sheet, rows)


class SheetRows(Batch):
    """Rows of openpyxl's cells. As text they are CSV, unless ``as_table`` says otherwise."""

    format = Format.XLSX
    delimiter = b","

    def __init__(
        self, source: Input, first: int, size: int, sheet: Sheet, rows: list[tuple[Any, ...]]
    ) -> None:
        super().__init__(source, first, size)
        self.sheet, self.rows, self.layout = sheet, rows, sheet.layout

    def parse(self) -> None:
        sheet = self.sheet
        self.fields = [[text_of(row[at].value) for row in self.rows] for at in sheet.positions]
        # As in any table, a header that comes again is no data.
        header = [cell.value for cell in sheet.top[-1]] if sheet.top and sheet.width > 1 else None
        values = ([cell.value for cell in row] for row in self.rows)
        self.is_record = np.array(
            [row != header and any(text_of(value).strip() for value in row) for row in values], bool
        )
        self.is_judged = self.is_record.copy()
        for row in range(len(self.rows)):
            unsaved = sheet.outline.unsaved.get(self.first + row, ())
            if any(column - 1 in sheet.positions for column in unsaved):
                self.is_record[row] = True
                self.mark_broken(row, f"the cell's formula has {UNSAVED}")

    def has_any(self, names: Sequence[str]) -> Mask:
        return np.array([self.layout.has_any(names)])

    def as_table(self, delimiter: bytes) -> SheetRows:
        """The same rows, to be written as text with this delimiter."""
        self.sheet.warn_of_unsaved()
        other = copy(self)
        other.delimiter = delimiter
        return other

    def heading(self, added: Columns) -> tuple[object, bytes]:
        lines = list(map(self._line, self.sheet.top))
        if lines and added:
            names = free_names(list(flattened(added)), self.layout.has_any)
            lines[-1] += self.delimiter + delimited(map(as_text_cell, names), self.delimiter)
        shared = self.delimiter, self.layout.header, self.sheet.width
        return shared, b"".join(line + self.ending for line in lines)

    def as_text(self, chosen: Mask, added: Columns) -> Iterable[bytes | memoryview]:
        rows = zip(self.rows, chosen.tolist(), strict=True)
        lines = [self._line(row) if is_chosen else b"" for row, is_chosen in rows]
        bounds = np.cumsum([0, *map(len, lines)], dtype=np.int32)
        own = b"".join(lines), bounds[:-1], bounds[1:]
        columns = [own, *as_cells(flattened(added), self.delimiter), self.ending]
        return [row_text.join(columns, chosen, ~self.is_judged)]

    def _line(self, row: tuple[Any, ...]) -> bytes:
        """Text stays text, but a negative number stays a number."""
        values = (cell.value for cell in row)
        texts = [as_text_cell(text_of(v)) if type(v) is str else text_of(v) for v in values]
        return delimited(texts, self.delimiter)

    def top_cells(self) -> list[Sequence[Any]]:
        return list(self.sheet.top)

    def cells(self, chosen: Mask) -> list[Sequence[Any]]:
        return list(compress(self.rows, chosen))
