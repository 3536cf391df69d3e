"""Some columns of a table, or the lines of a plain file as a table of one column."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import row_text
from wordclf_fast.readers.batches.batch import Batch, Format, StoredRows
from wordclf_fast.readers.batches.columns import Columns, Mask, as_cells, flattened, free_names
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.tables import Rows, Table
from wordclf_fast.readers.tables.cells import as_text_cell, quoted


def lines_as_table(source: Input, may_be_table: bool) -> Iterator[Batch]:
    """Each line as a row. Unless they ``may_be_table``, lines that look like one are refused."""
    table = Table(source.pieces(), source.name, encoding=source.encoding)
    if not may_be_table:
        table.require_plain_lines()
    return table_batches(source, table)


def table_batches(source: Input, table: Table) -> Iterator[Batch]:
    for rows in table.rows(may_be_counts=not table.header):
        yield TableRows(source, table, rows)


class TableRows(StoredRows):
    def __init__(self, source: Input, table: Table, rows: Rows) -> None:
        super().__init__(source, 1, rows.piece, rows.bounds)
        self.table, self.rows, self.ending = table, rows, table.ending
        self.layout = table.layout
        self.delimiter = (self.layout.delimiter or "\t").encode()
        self.format = Format.TSV if self.delimiter == b"\t" else Format.CSV

    def parse(self) -> None:
        rows = self.rows
        self.fields = list(map(rows.column, self.table.positions))
        self.is_record, self.is_judged = ~rows.is_blank, rows.is_data
        self.problems = {row: (rows.lines[row], cause) for row, cause in rows.problems.items()}

    @property
    def numbers(self) -> NDArray[np.int64]:
        return self.rows.lines

    def has_any(self, names: Sequence[str]) -> Mask:
        return np.array([self.layout.has_any(names)])

    def heading(self, added: Columns) -> tuple[object, bytes]:
        table, (_, _, header, _) = self.table, self.layout
        names = free_names(list(map(as_text_cell, flattened(added))), self.layout.has_any)
        cells = (quoted(name, self.delimiter) for name in names)
        line = self.delimiter.join([table.header.rstrip(b"\r\n"), *cells])
        return (self.delimiter, header), table.top + (line + self.ending) * bool(header)

    def as_text(self, chosen: Mask, added: Columns) -> Iterable[bytes | memoryview]:
        """A short row is padded, so that the added columns line up."""
        if not added:
            return super().as_text(chosen, added)
        width, cuts = self.layout.width, self.rows.field("cut")
        lacking = np.maximum(width - self.rows.field("cells"), 0)
        columns = [
            (self.data, self.bounds[:-1], cuts),
            *[(self.delimiter * width, np.zeros_like(lacking), lacking)] * bool(lacking.any()),
            *as_cells(flattened(added), self.delimiter),
            (self.data, cuts, self.bounds[1:]),
        ]
        return [row_text.join(columns, chosen, ~self.is_judged)]

    def top_cells(self) -> list[Sequence[str]]:
        """The cells of the header, and of the rows above it."""
        text = (self.table.top + self.table.header).decode("utf-8-sig", "replace")
        lines = io.StringIO(text, newline="")
        return list(csv.reader(lines, delimiter=self.delimiter.decode(), skipinitialspace=True))

    def cells(self, chosen: Mask) -> list[Sequence[str]]:
        """The cells of the chosen rows. A broken row is one cell, as it is written."""
        columns = (self.rows.column(at)[chosen].tolist() for at in range(self.layout.width))
        rows = zip(np.flatnonzero(chosen).tolist(), zip(*columns, strict=True), strict=True)
        return [
            [self.rows.text(row).rstrip("\r\n")] if row in self.problems else cells
            for row, cells in rows
        ]
