"""Excel workbooks, which openpyxl reads: the sheet that has some columns, and its rows."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import ZipFile

from wordclf_fast.readers.compression import import_extra
from wordclf_fast.readers.streams import Stream
from wordclf_fast.readers.tables.layout import CHECK, FIRST_ROWS, Layout, find_layout
from wordclf_fast.readers.workbooks.outline import Outline, outline_of
from wordclf_fast.readers.workbooks.values import delimited, text_of

openpyxl = import_extra("openpyxl", "A workbook")

LARGEST = 1 << 30  # bytes, unpacked. openpyxl holds all of a workbook's different strings.
MOST_CELLS = 100_000_000  # from A1 to the last row and column with a value, empty ones included
UNSAVED = "no saved value: open the workbook in a spreadsheet program, and save it"
_TYPES = openpyxl.xml.constants
_SUFFIXES = {_TYPES.XLSX: ".xlsx", _TYPES.XLSM: ".xlsm", _TYPES.XLTX: ".xltx", _TYPES.XLTM: ".xltm"}


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # zipfile, zlib, two XML parsers and openpyxl each have their own
        raise ValueError(
            f"{name} cannot be read as an XLSX workbook ({error.__cause__ or error}). "
            "Save any other Office document as plain text or CSV"
        ) from None


def _packed(source: Stream) -> io.BytesIO:
    """The file in memory, since a zip archive is read from its end."""
    file = io.BytesIO()
    for block in source.raw_blocks:
        file.write(block)
        if file.tell() > LARGEST:
            break
    else:
        with _reading(source.name):
            size = sum(part.file_size for part in ZipFile(file).infolist())
        if size <= LARGEST:  # zipfile gives no more of a part than its stated size
            return file
    raise ValueError(
        f"{source.name} unpacks to more than the limit of {LARGEST >> 30} GiB: save it as CSV"
    )


class Sheet:
    """One sheet of a workbook: the ``wanted`` one, or else the first that has these columns."""

    def __init__(self, source: Stream, columns: Sequence[str], wanted: str | None) -> None:
        self._source_name, file = source.name, _packed(source)
        with _reading(source.name):
            if damaged := ZipFile(file).testzip():  # before any output, since all may be copied
                raise ValueError(f"its part {damaged} is damaged")
            reader = openpyxl.reader.excel.ExcelReader(
                file, read_only=True, data_only=True, keep_links=False
            )
            reader.read()
            parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            self.suffix = next(end for kind, end in _SUFFIXES.items() if reader.package.find(kind))
            """The one that a spreadsheet program requires of a file with these contents."""
        self.book, self.archive = reader.wb, reader.archive
        self._cells, self.layout = self._choose(self._candidates(wanted), columns)
        self.title: str = self._cells.title
        self.name, self.part = self._name_of(self._cells), parts[self.title]
        self.positions = [self.layout.position(column, self.name) for column in columns]
        self.header_row = self.layout.header_lines.stop
        """Its number from 1, or 0 if there is no header."""
        with _reading(self.name), self.archive.open(self.part) as part:
            self.outline: Outline = outline_of(part)
        self.width = max(self.outline.width, self.layout.width)
        if self.width * self.outline.height > MOST_CELLS:
            raise ValueError(
                f"{self.name} spans {self.outline.height:,} rows and {self.width:,} columns, "
                f"which is more than the limit of {MOST_CELLS:,} cells: clear any stray ones"
            )
        self.top = list(islice(self.rows(), self.header_row))
        """The header, and the rows above it."""

    def _name_of(self, cells: Any) -> str:
        return f"{self._source_name} (sheet {cells.title!r})"

    def _candidates(self, wanted: str | None) -> list[Any]:
        sheets = self.book.worksheets
        if wanted is None:
            return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        named = [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]
        numbered = [sheet for at, sheet in enumerate(sheets, 1) if str(at) == wanted]
        if not (named or numbered):
            raise ValueError(f"{self._source_name} has no sheet {wanted!r}: {self._listing}")
        return named or numbered

    @property
    def _listing(self) -> str:
        return f"its sheets are {[sheet.title for sheet in self.book.worksheets]}"

    def _choose(self, sheets: list[Any], columns: Sequence[str]) -> tuple[Any, Layout]:
        found, errors = [], []
        for sheet in sheets:
            if lines := self._first_lines(sheet):
                try:
                    layout = find_layout(lines, self._name_of(sheet), columns, ",", is_sheet=True)
                    for column in columns:
                        layout.position(column, self._name_of(sheet))
                    found.append((sheet, layout))
                except ValueError as error:
                    text = "".join(lines).casefold()  # to report on the likeliest sheet
                    likeness = sum(column.casefold() in text for column in columns), len(text)
                    errors.append((likeness, str(error).removesuffix(f"; {CHECK}")))
        if not found:
            cause = max(errors)[1] if errors else f"{self._source_name} has no table to read"
            raise ValueError(f"{cause}; {self._listing}; check --column and --sheet")
        if others := [sheet.title for sheet, _ in found[1:]]:
            warnings.warn(
                f"only {self._name_of(found[0][0])} is read, and not {others}: "
                "choose another with --sheet (sheet= in Python)",
                stacklevel=1,
            )
        return found[0]

    def _first_lines(self, sheet: Any) -> list[str]:
        """As CSV with one line a row, so that the header is found as in any table."""
        sheet.reset_dimensions()  # many programs state a wrong size, which openpyxl would trust
        with _reading(self._name_of(sheet)):
            values = list(sheet.iter_rows(max_row=FIRST_ROWS, values_only=True))
        rows = [[" ".join(text_of(value).split()) for value in row] for row in values]
        width = max((at for row in rows for at, text in enumerate(row, 1) if text), default=0)
        padded = ([*row, *[""] * width][:width] for row in rows if width)
        return [delimited(row, b",").decode() + "\n" for row in padded]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """The cells of each row from the first, up to the last that has a value."""
        with _reading(self.name):
            yield from self._cells.iter_rows(max_row=self.outline.height, max_col=self.width)

    def warn_of_unsaved(self) -> None:
        """For those who take values alone, and will find these cells empty."""
        if unsaved := self.outline.unsaved:
            row, columns = next(iter(unsaved.items()))
            cell = f"{openpyxl.utils.get_column_letter(columns[0])}{row}"
            warnings.warn(
                f"{self.name}: formulas such as {cell} come out empty, as they have {UNSAVED}",
                stacklevel=1,
            )

    def as_csv(self) -> str:
        """The whole sheet, for the readers that hold a table in memory."""
        self.warn_of_unsaved()
        rows = ([text_of(cell.value) for cell in row] for row in self.rows())
        return "".join(delimited(row, b",").decode() + "\n" for row in rows)
