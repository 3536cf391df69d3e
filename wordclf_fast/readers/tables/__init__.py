"""The rows of a table, or the lines of a plain file, a batch at a time."""

from __future__ import annotations

import codecs
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from wordclf_fast._native import rows
from wordclf_fast.engine.packed import Packed
from wordclf_fast.readers.files import decode, encoding_problem, invalid_lines
from wordclf_fast.readers.items import JSON_START
from wordclf_fast.readers.streams import suffix_of
from wordclf_fast.readers.tables.layout import (
    USE_DELIMITER,
    MissingColumnError,
    find_layout,
    refuse_table,
)

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINES_AHEAD = 100_000  # to find the layout in
_RECORD = np.dtype([(field, np.int32) for field in rows.FIELDS])


def number(cell: str) -> float | None:
    """The value of a cell, which may have a decimal comma, or None."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


class Batch:
    """Some rows. Those that are neither ``is_data`` nor ``is_blank`` are in ``problems``."""

    def __init__(self, split: rows.Rows, first_line: int, width: int, encoding: str) -> None:
        self.rows, self.records = split, np.frombuffer(split.records(), _RECORD)
        self.lines = self.records["line"] + np.int64(first_line)
        states = self.records["state"]
        self.is_data, self.is_blank = states == rows.DATA, states == rows.BLANK
        self.problems = {
            row: "the quotes do not make a valid row"
            if states[row] == rows.BAD_QUOTES
            else f"the row has {self.records['cells'][row]} cells, but the table has {width} "
            f"columns; check its quotes, and {USE_DELIMITER}"
            for row in np.flatnonzero(~self.is_data & ~self.is_blank).tolist()
        }
        if invalid := invalid_lines(split.piece[split.start : split.used]):
            broken = np.searchsorted(self.records["line"], invalid, "right") - 1
            self.is_data[broken] = False
            self.problems |= dict.fromkeys(broken.tolist(), encoding_problem(encoding))

    def column(self, position: int) -> Packed:
        """Each row's cell, which is empty if the row is too short."""
        text, offsets = self.rows.cells(position)
        return Packed(text, np.frombuffer(offsets, np.int32))

    def text(self, row: int) -> str:
        """A row as it is written."""
        start, end = self.records[["start", "cut"]][row]
        return self.rows.piece[start:end].decode(errors="replace")


class Table:
    """Pieces of whole lines, read once. Without ``columns``, each line is a row of one cell.

    ``top`` is the text above the header, from any byte order mark on, and ``header`` its own.
    ``ending`` is how its lines end.
    """

    def __init__(
        self,
        pieces: Iterable[bytes],
        name: str,
        columns: Sequence[str] = (),
        delimiter: str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self.name, self._encoding, self._pieces = name, encoding, iter(pieces)
        first = next(self._pieces, b"")
        mark = codecs.BOM_UTF8 * first.startswith(codecs.BOM_UTF8)
        self._held = [first.removeprefix(mark)]
        try:
            self.layout = find_layout(self._text(), name, columns, delimiter)
        except MissingColumnError:  # there may be a deeper cause
            decode(next(self._lines(), b""), name, 1, encoding)
            self._refuse_json()
            raise
        span = self.layout.header_lines
        lines = list(islice(self._lines(), span.stop))
        self.top = b"".join([mark, *lines[: span.start]])
        self.header = b"".join(lines[span.start :])
        line = lines[-1] if lines else next(self._lines(), b"")
        self.ending = line[len(line.rstrip(b"\r\n")) :] or b"\n"
        self._held = [b"".join(self._held)[sum(map(len, lines)) :]]
        self.positions = [self.layout.position(column, name) for column in columns] or [0]

    def _lines(self) -> Iterator[bytes]:
        """Look ahead, and hold what is read for later."""
        for piece in list(self._held):
            yield from (line[0] for line in _LINE.finditer(piece))
        for piece in self._pieces:
            self._held.append(piece)
            yield from (line[0] for line in _LINE.finditer(piece))

    def _text(self) -> Iterator[str]:
        size = 0
        for line in islice(self._lines(), _LINES_AHEAD):
            # Before Python 3.11, the csv module refuses a NUL.
            yield line.replace(b"\0", b"?").decode(errors="replace")
            if (size := size + len(line)) > rows.LONGEST_ROW:
                return

    def _refuse_json(self) -> None:
        first = next(filter(str.strip, self._text()), "")
        if JSON_START.match(first) or suffix_of(self.name) == ".json":
            raise ValueError(
                f"{self.name} is JSON, not a table or lines of text. "
                "If it has one record a line, name their field with --column"
            )

    def require_plain_lines(self) -> None:
        """Raise if the lines are the rows of a table, or JSON."""
        self._refuse_json()
        refuse_table(self._text(), self.name)

    def __iter__(self) -> Iterator[Batch]:
        delimiter, width, _, header_lines = self.layout
        repeat = self.header.rstrip(b"\r\n") if width > 1 else b""
        line, text, start = header_lines.stop + 1, b"", 0
        for piece in chain([b"".join(self._held)], self._pieces, [None]):
            text, start = text[start:] + (piece or b""), 0
            while split := rows.Rows(text, start, delimiter, width, repeat, piece is None):
                yield Batch(split, line, width, self._encoding)
                line, start = line + split.lines, split.used

    def read(self, *positions: int) -> tuple[list[int], list[list[str]]]:
        """Each row's line, and these whole columns. A row that may not be data is an error."""
        batches = list(self)
        for batch in batches:
            if problems := self._short_rows(batch, max(positions)) | batch.problems:
                raise self.error(batch.lines[min(problems)], problems[min(problems)])
        lines = [line for batch in batches for line in batch.lines[batch.is_data].tolist()]
        if len(lines) > 2 and self._ends_in_totals([b for b in batches if b.is_data.any()]):
            raise self.error(lines[-1], "the last row adds up the others; remove it")
        return lines, [_cells(batches, position) for position in positions]

    def _short_rows(self, batch: Batch, position: int) -> dict[int, str]:
        """Under a header a row may leave out its last cells, but a footnote or fence is no row."""
        problems, width = {}, self.layout.width
        for row in np.flatnonzero(batch.is_data & (batch.records["cells"] < width)).tolist():
            cells = batch.records["cells"][row]
            if cells <= position or not self.header or not re.match(r".{0,2}\w", batch.text(row)):
                problems[row] = f"the row has {cells} cells, but the table has {width} columns"
        return problems

    def _ends_in_totals(self, batches: list[Batch]) -> bool:
        if "total" in batches[-1].text(np.flatnonzero(batches[-1].is_data)[-1]).casefold():
            for position in range(self.layout.width):
                *others, total = (number(cell) or 0 for cell in _cells(batches, position))
                if total > 1 and math.isclose(total, sum(others)):
                    return True
        return False

    def error(self, line: int, problem: str) -> ValueError:
        """An error that names the file and a line."""
        return ValueError(f"{self.name}, line {line}: {problem}")


def _cells(batches: list[Batch], position: int) -> list[str]:
    parts = (batch.column(position)[batch.is_data].tolist() for batch in batches)
    return list(map(str.strip, chain.from_iterable(parts)))
