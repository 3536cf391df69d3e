"""A copy of a workbook, with columns added to one sheet.

openpyxl cannot write this. It saves only what it has loaded, which leaves out the saved value of
every formula, and shapes, slicers, sparklines and more. A workbook is a zip archive of parts, so
here each part is copied byte for byte, but for that sheet's XML and that of a table on it.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from shutil import copyfileobj
from typing import IO, Any
from xml.sax import saxutils
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree

from wordclf_fast.readers.batches.batch import Batch
from wordclf_fast.readers.batches.columns import Columns, Mask, as_rows, flattened, free_names
from wordclf_fast.readers.workbooks import Sheet, openpyxl
from wordclf_fast.readers.workbooks.outline import (
    CELL,
    MAIN,
    MOST_COLUMNS,
    RowElements,
    column_of,
    references,
)
from wordclf_fast.readers.workbooks.values import escaped

_Range = openpyxl.worksheet.cell_range.CellRange
_links = openpyxl.packaging.relationship
_PARSER = etree.XMLParser(resolve_entities=False)
_MARK = "wordclf"  # a comment that keeps a place in the XML
_WRITTEN_MARK = f"<!--{_MARK}-->".encode()
_ROWS_AT_ONCE = 32
_CELL_SIZE = 256  # bytes of XML, at most, that an added cell is likely to take
_LEAST_WIDTH = 14  # of an added column, in characters: enough for the name of any verdict or reason


class ExtendedWorkbook:
    """The added columns stand to the right of all that the sheet has."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self._frame = sheet, sheet.outline.frame
        merged = (_Range(cells.get("ref")) for cells in self._frame.iter(f"{MAIN}mergeCell"))
        edges = [cells.max_col for cells in merged if cells.max_row >= sheet.header_row]
        self._edge: int = max([sheet.width, *edges])  # the last column before the added ones
        self._names: list[str] = []
        self._results: list[tuple[Any, Mask, Columns]] = []

    def add(self, batch: Batch, chosen: Mask, added: Columns) -> None:
        """Every row is in the copy, whether or not it is chosen."""
        added = flattened(added)
        if self._edge + len(added) > MOST_COLUMNS:
            raise ValueError(f"{self.sheet.name} has no room for {len(added)} more columns")
        self._names = free_names(list(added), self.sheet.layout.has_any)
        self._results.append((batch.numbers[batch.is_judged], batch.is_judged, added))

    def save(self, file: IO[bytes]) -> None:
        archive, tables = self.sheet.archive, dict(self._widened_tables())
        with ZipFile(file, "w") as copy:
            for given in archive.infolist():
                part = ZipInfo(given.filename, given.date_time)
                is_sheet = given.filename == self.sheet.part and self._names
                growth = _CELL_SIZE * len(self._names) * self.sheet.outline.height
                # By this size zipfile tells whether the part needs the format for over 2 GiB.
                part.file_size = given.file_size + growth * bool(is_sheet)
                part.compress_type = ZIP_DEFLATED
                with archive.open(given) as source, copy.open(part, "w") as target:
                    if is_sheet:
                        self._write_sheet(source, target)
                    elif given.filename in tables:
                        target.write(tables[given.filename])
                    else:
                        copyfileobj(source, target)

    def _write_sheet(self, source: IO[bytes], target: IO[bytes]) -> None:
        data = self._frame.find(f"{MAIN}sheetData")
        self._state_size()
        self._set_widths(data)
        for cells in self._frame.iterfind(f"{MAIN}autoFilter"):
            self._widen(cells)
        data.append(etree.Comment(_MARK))
        head, tail = _as_part(self._frame).split(_WRITTEN_MARK)
        target.write(head)
        target.writelines(self._rows(source, etree.Element(data.tag, nsmap=data.nsmap)))
        target.write(tail)

    def _rows(self, source: IO[bytes], holder: Any) -> Iterator[bytes]:
        """They are written inside a ``holder``, or each would declare the sheet's namespaces."""
        additions, added = self._additions(), []
        wanted, values = next(additions, (0, ()))
        for number, row in RowElements(source):
            holder.append(row)
            if number == wanted:
                added.append(self._make_room(row, number, values))
                wanted, values = next(additions, (0, ()))
            if len(holder) == _ROWS_AT_ONCE:
                yield _emptied(holder, added)
        yield _emptied(holder, added)

    def _additions(self) -> Iterator[tuple[int, Sequence[Any]]]:
        """The number of each row that gains cells, in order, with their values."""
        if self.sheet.header_row:
            yield self.sheet.header_row, self._names
        for numbers, is_judged, added in self._results:
            yield from zip(numbers.tolist(), as_rows(added, is_judged, is_judged), strict=True)

    def _make_room(self, row: Any, number: int, values: Sequence[Any]) -> bytes:
        """Mark where the added cells go, and return their XML. Any in the way have only a style."""
        last: Any = None
        for cell in row.iterchildren(CELL, reversed=True):
            if (column := column_of(cell)) <= self._edge:
                last = cell
                break
            if column <= self._edge + len(values):
                row.remove(cell)
            else:
                cell.set("r", f"{references.get_column_letter(column)}{number}")
        last.addnext(etree.Comment(_MARK))
        row.attrib.pop("spans", None)  # an optional hint of which columns it has
        is_header = number == self.sheet.header_row
        style = f' s="{int(last.get("s", 0))}"' if is_header else ""  # as the name before them
        x = f"{row.prefix}:" if row.prefix else ""
        cells = (
            f'<{x}c r="{references.get_column_letter(column)}{number}"{style}{_value(value, x)}'
            for column, value in enumerate(values, self._edge + 1)
            if value is not None
        )
        return "".join(cells).encode()

    def _state_size(self) -> None:
        """Some readers pass over all that is outside the stated size."""
        corner = references.get_column_letter(self._edge + len(self._names))
        for size in self._frame.iterfind(f"{MAIN}dimension"):
            size.set("ref", f"A1:{corner}{self.sheet.outline.height}")

    def _set_widths(self, data: Any) -> None:
        """Make the added columns wide enough, and show them even if their places were hidden."""
        if (columns := self._frame.find(f"{MAIN}cols")) is None:
            data.addprevious(columns := etree.SubElement(self._frame, f"{MAIN}cols"))
        first, last = self._edge + 1, self._edge + len(self._names)
        spans = [
            {"min": str(at), "max": str(at), "width": str(width), "customWidth": "1"}
            for at, name in enumerate(self._names, first)
            for width in [min(max(len(name) + 2, _LEAST_WIDTH), 4 * _LEAST_WIDTH)]
        ]
        for span in columns.iterchildren(f"{MAIN}col"):
            start, end = int(span.get("min")), int(span.get("max"))
            for low, high in (start, min(end, first - 1)), (max(start, last + 1), end):
                if low <= high:
                    spans.append({**span.attrib, "min": str(low), "max": str(high)})
        columns.clear()
        for attributes in sorted(spans, key=lambda span: int(span["min"])):
            etree.SubElement(columns, f"{MAIN}col", attributes)

    def _widen(self, area: Any, may_grow: bool = True) -> bool:
        """Take the added columns into a filter or a table, so that sorting it moves them too."""
        cells = _Range(area.get("ref", "A1"))
        if cells.min_row == self.sheet.header_row and cells.max_col == self._edge and may_grow:
            cells.expand(right=len(self._names))
            area.set("ref", cells.coord)
            return True
        is_judged = any(cells.min_col <= at + 1 <= cells.max_col for at in self.sheet.positions)
        if is_judged and cells.max_col < self._edge + len(self._names):
            warnings.warn(
                f"{self.sheet.name}: the added columns are outside the table or filter at "
                f"{cells.coord}, so widen that before you sort it",
                stacklevel=1,
            )
        return False

    def _widened_tables(self) -> Iterator[tuple[str, bytes]]:
        """The name and the new XML of each of Excel's own tables that can take the columns in."""
        archive, path = self.sheet.archive, _links.get_rels_path(self.sheet.part)
        if not self._names or path not in archive.namelist():
            return
        for link in _links.get_dependents(archive, path):
            if link.Type.endswith("/table"):
                table = etree.fromstring(archive.read(link.target), _PARSER)
                # A query's table and a row of totals need more than a name for each column.
                is_plain = table.get("tableType", "worksheet") == "worksheet"
                is_plain &= table.get("totalsRowCount", "0") == "0" != table.get("headerRowCount")
                if self._widen(table, is_plain):
                    self._name_columns(table)
                    yield link.target, _as_part(table)

    def _name_columns(self, table: Any) -> None:
        for cells in table.iterfind(f"{MAIN}autoFilter"):
            cells.set("ref", table.get("ref"))
        columns = table.find(f"{MAIN}tableColumns")
        highest = max(int(column.get("id")) for column in columns)
        for number, name in enumerate(self._names, highest + 1):
            name = escaped(name).replace("\n", "_x000a_")
            etree.SubElement(columns, f"{MAIN}tableColumn", id=str(number), name=name)
        columns.set("count", str(len(columns)))


@lru_cache(1 << 12, typed=True)
def _value(value: str | float, x: str) -> str:
    """The rest of a cell's XML, with the prefix ``x``. An inline string is never a formula."""
    if not isinstance(value, str):
        return f"><{x}v>{value}</{x}v></{x}c>"
    text = saxutils.escape(escaped(value), {"\r": "&#13;"})
    return f' t="inlineStr"><{x}is><{x}t>{text}</{x}t></{x}is></{x}c>'


def _emptied(holder: Any, added: list[bytes]) -> bytes:
    """The XML of the holder's rows, with the added cells at their marks. Both are left empty."""
    text = etree.tostring(holder, encoding="utf-8")
    pieces = text[text.index(b">") + 1 : text.rindex(b"<")].split(_WRITTEN_MARK)
    rows = b"".join(chain.from_iterable(zip(pieces, [*added, b""], strict=True)))
    holder.clear()
    added.clear()
    return rows


def _as_part(root: Any) -> bytes:
    return etree.tostring(
        root.getroottree(), encoding="UTF-8", xml_declaration=True, standalone=True
    )
