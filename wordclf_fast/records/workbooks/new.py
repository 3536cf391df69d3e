"""A new workbook of one sheet, which openpyxl writes."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from copy import copy
from typing import IO, Any

from wordclf_fast.readers.batches.columns import Columns, Mask, as_rows, flattened, free_names
from wordclf_fast.readers.batches.sheet import SheetRows
from wordclf_fast.readers.batches.table import TableRows
from wordclf_fast.readers.workbooks import Sheet, openpyxl
from wordclf_fast.readers.workbooks.outline import MAIN, MOST_COLUMNS, MOST_ROWS, references
from wordclf_fast.readers.workbooks.values import escaped, text_of

_LONGEST_TEXT = 32_767  # in a cell. openpyxl would cut a longer one short in silence.
_STYLE = ("number_format", "font", "fill", "border", "alignment")
_EXTRAS = ("hyperlinks", "legacyDrawing", "drawing")  # in a sheet: links, comments and charts


class NewWorkbook:
    """A sheet's cells keep their values and styles, and a delimited table's cells are all text."""

    def __init__(self, name: str) -> None:
        self._name, self._book = name, openpyxl.Workbook(write_only=True)
        self._rows, self._count = self._book.create_sheet(), 0
        self._header: Sequence[str] | None = None
        self._sheet: Sheet | None = None  # the latest that was read
        self._styles: dict[Any, Any] = {}  # from that sheet's styles to this workbook's

    def add(self, batch: SheetRows | TableRows, chosen: Mask, added: Columns) -> None:
        if isinstance(batch, SheetRows) and batch.sheet is not self._sheet:
            self._follow(batch.sheet)
        added = flattened(added)
        if batch.layout.header != self._header:  # files with the same columns make one table
            self._header, top = batch.layout.header, batch.top_cells()
            for row in top[:-1]:
                self._append(row, ())
            for row in top[-1:]:
                self._append(row, free_names(list(added), batch.layout.has_any), row[-1])
        results = as_rows(added, chosen, batch.is_judged)
        for row, values in zip(batch.cells(chosen), results, strict=True):
            self._append(row, values)

    def _follow(self, sheet: Sheet) -> None:
        if not self._count:
            self._rows.title, self._book.loaded_theme = sheet.title, sheet.book.loaded_theme
            for span in sheet.outline.frame.iterfind(f"{MAIN}cols/{MAIN}col[@width]"):
                for at in range(int(span.get("min")), min(int(span.get("max")), sheet.width) + 1):
                    column = self._rows.column_dimensions[references.get_column_letter(at)]
                    column.width = float(span.get("width"))
        self._sheet, self._styles = sheet, {}
        sheet.warn_of_unsaved()
        has_extras = any(sheet.outline.frame.findall(MAIN + name) for name in _EXTRAS)
        if has_extras or sheet.outline.has_formulas or len(sheet.book.sheetnames) > 1:
            warnings.warn(
                f"{self._name} gets only some rows of {sheet.name}, so it is a new workbook of "
                "their values and styles, with no formulas, links, comments, charts or more sheets",
                stacklevel=1,
            )

    def _append(self, own: Sequence[Any], added: Sequence[Any], style_of: Any = None) -> None:
        if self._count == MOST_ROWS or len(own) + len(added) > MOST_COLUMNS:
            raise ValueError(
                f"{self._name} is full, at {MOST_ROWS:,} rows or {MOST_COLUMNS:,} columns: "
                "write CSV"
            )
        cells = [*map(self._copy, own), *(self._cell(value, style_of) for value in added)]
        self._rows.append(cells)
        self._count += 1

    def _copy(self, given: Any) -> Any:
        if isinstance(given, str):
            return self._cell(given or None, None)
        is_text = given.data_type == "s"
        cell = self._cell(text_of(given.value) if is_text else given.value, given)
        if given.data_type == "e":
            cell.data_type = "e"
        return cell

    def _cell(self, value: Any, style_of: Any) -> Any:
        style = self._style(style_of) if getattr(style_of, "has_style", False) else None
        cell = openpyxl.cell.Cell(self._rows, 1, 1, style_array=style)
        if not isinstance(value, str):
            cell.value = value
        elif len(text := escaped(value)) <= _LONGEST_TEXT:
            cell.value = text
            cell.data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error
        else:
            raise ValueError(
                f"row {self._count + 1} of {self._name} would have a cell of more than "
                f"{_LONGEST_TEXT:,} characters, which is Excel's limit: write CSV"
            )
        return cell

    def _style(self, given: Any) -> Any:
        """To set a cell's style takes far longer than to write the cell, so each is set once."""
        if (key := given.style_array) not in self._styles:
            cell = openpyxl.cell.Cell(self._rows)
            for name in _STYLE:
                setattr(cell, name, copy(getattr(given, name)))
            self._styles[key] = cell._style
        return self._styles[key]

    def save(self, file: IO[bytes]) -> None:
        self._book.save(file)
