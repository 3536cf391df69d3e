"""The rows of a table, or the lines of a plain file, a batch at a time."""

from __future__ import annotations

import codecs
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import table_rows
from wordclf_fast.engine.packed import Packed
from wordclf_fast.readers.files import Lookahead, decode, encoding_problem, invalid_lines, too_long
from wordclf_fast.readers.items import JSON_START, refuse_whole_json
from wordclf_fast.readers.streams import suffix_of
from wordclf_fast.readers.tables.layout import (
    USE_DELIMITER,
    MissingColumnError,
    find_layout,
    refuse_table,
)


def number(cell: str) -> float | None:
    """The value of a cell, which may have a decimal comma, or None."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


class Rows:
    """Some rows. Those that are neither ``is_data`` nor ``is_blank`` are in ``problems``."""

    def __init__(self, split: table_rows.Rows, first_line: int, width: int, encoding: str) -> None:
        self._split, self.piece = split, split.piece
        self._fields = np.frombuffer(split.records(), np.int32).reshape(-1, len(table_rows.FIELDS))
        self.bounds = np.append(self.field("start"), np.int32(split.used))
        self.lines, states = self.field("line") + np.int64(first_line), self.field("state")
        self.is_data, self.is_blank = states == table_rows.DATA, states == table_rows.BLANK
        broken = np.flatnonzero(~self.is_data & ~self.is_blank)
        self.problems = {
            row: "the quotes do not make a valid row"
            if states[row] == table_rows.BAD_QUOTES
            else f"the row has {cells} cells, but the table has {width} columns; "
            f"check its quotes, and {USE_DELIMITER}"
            for row, cells in zip(broken.tolist(), self.field("cells")[broken], strict=True)
        }
        if invalid := invalid_lines(split.piece[split.start : split.used]):
            broken = np.searchsorted(self.field("line"), invalid, "right") - 1
            self.is_data[broken] = False
            self.problems |= dict.fromkeys(broken.tolist(), encoding_problem(encoding))

    def field(self, name: str) -> NDArray[np.int32]:
        """One of ``table_rows.FIELDS``, for each row."""
        return self._fields[:, table_rows.FIELDS.index(name)].copy()

    def column(self, position: int) -> Packed:
        """Each row's cell, which is empty if the row is too short."""
        text, offsets = self._split.cells(position)
        return Packed(text, np.frombuffer(offsets, np.int32))

    def text(self, row: int) -> str:
        """A row as it is written."""
        return self.piece[self.bounds[row] : self.bounds[row + 1]].decode(errors="replace")


class Table:
    """Text that is read once. Without ``columns``, each line is a row of one cell.

    ``top`` is the text above the header, from any byte order mark on, and ``header`` its own.
    ``ending`` is how its lines end. Text that ``is_sheet`` is from a workbook, so no plain list.
    """

    def __init__(
        self,
        text: Iterable[bytes],
        name: str,
        columns: Sequence[str] = (),
        delimiter: str | None = None,
        encoding: str = "utf-8",
        is_sheet: bool = False,
    ) -> None:
        self.name, self._encoding = name, encoding
        self._text = text = text if isinstance(text, Lookahead) else Lookahead(text)
        first = next(text.lines(), b"")
        try:
            self.layout = find_layout(text.first_lines(), name, columns, delimiter, is_sheet)
            self.positions = [self.layout.position(column, name) for column in columns] or [0]
        except MissingColumnError:  # there may be a deeper cause
            if text.error:
                raise text.error from None
            decode(first, name, encoding)
            self._refuse_json()
            raise
        span = self.layout.header_lines
        mark = codecs.BOM_UTF8 * first.startswith(codecs.BOM_UTF8)
        lines = [first.removeprefix(mark), *islice(text.lines(), 1, max(span.stop, 1))]
        self.top = b"".join([mark, *lines[: span.start]])
        self.header = b"".join(lines[span.start : span.stop])
        self.ending = lines[-1][len(lines[-1].rstrip(b"\r\n")) :] or b"\n"

    def _refuse_json(self) -> None:
        lines = filter(str.strip, self._text.first_lines())
        if (first := next(lines, "").strip()) in ("[", "{"):
            first += "\n" + next(lines, "")
        refuse_whole_json(first.encode(), self.name)
        if JSON_START.match(first) or suffix_of(self.name) == ".json":
            raise ValueError(
                f"{self.name} is JSON, not a table or lines of text. "
                "If it has one record a line, name their field with --column"
            )

    def require_plain_lines(self) -> None:
        """Raise if the lines are the rows of a table, or JSON."""
        self._refuse_json()
        refuse_table(self._text.first_lines(), self.name)

    def rows(self, may_be_counts: bool) -> Iterator[Rows]:
        """The rows under the header, as they arrive. The first that are given may be none.

        If it ``may_be_counts`` of tokens, a quote in a tab-separated table may be such a token.
        """
        delimiter, width, _, header_lines = self.layout
        repeat = self.header.rstrip(b"\r\n") if width > 1 else b""
        line, start = header_lines.stop + 1, len(self.top + self.header)
        text, has_bare_quote = b"", False
        for piece in chain(self._text, [None]):
            is_first = not text
            text, start = (text[start:] + (piece or b""), 0) if text else (piece or b"", start)
            while True:
                split = table_rows.Rows(
                    text,
                    start,
                    delimiter,
                    width,
                    repeat,
                    piece is None,
                    has_bare_quote,
                    may_be_counts,
                )
                if len(split) or is_first:
                    yield Rows(split, line, width, self._encoding)
                line, start, has_bare_quote = line + split.lines, split.used, split.has_bare_quote
                if split.is_too_long:
                    cell = "a quoted cell is never closed, or"
                    raise too_long(self.name, line, cell, table_rows.LONGEST_ROW)
                if not len(split):
                    break
                is_first = False

    def read(self, *positions: int) -> tuple[list[int], list[list[str]]]:
        """Each row's line, and these whole columns. A row that may not be data is an error."""
        batches = list(self.rows(may_be_counts=True))
        for batch in batches:
            if problems := self._short_rows(batch, max(positions)) | batch.problems:
                raise self.error(batch.lines[min(problems)], problems[min(problems)])
        lines = [line for batch in batches for line in batch.lines[batch.is_data].tolist()]
        if len(lines) > 2 and self._ends_in_totals([b for b in batches if b.is_data.any()]):
            raise self.error(lines[-1], "the last row adds up the others; remove it")
        return lines, [_cells(batches, position) for position in positions]

    def _short_rows(self, batch: Rows, position: int) -> dict[int, str]:
        """Under a header a row may leave out its last cells, but a footnote or fence is no row."""
        problems, width = {}, self.layout.width
        counts = batch.field("cells")
        for row in np.flatnonzero(batch.is_data & (counts < width)).tolist():
            cells = counts[row]
            if cells <= position or not self.header or not re.match(r".{0,2}\w", batch.text(row)):
                problems[row] = f"the row has {cells} cells, but the table has {width} columns"
        return problems

    def _ends_in_totals(self, batches: list[Rows]) -> bool:
        if "total" in batches[-1].text(np.flatnonzero(batches[-1].is_data)[-1]).casefold():
            for position in range(self.layout.width):
                *others, total = (number(cell) or 0 for cell in _cells(batches, position))
                if total > 1 and math.isclose(total, sum(others)):
                    return True
        return False

    def error(self, line: int, problem: str) -> ValueError:
        """An error that names the file and a line."""
        return ValueError(f"{self.name}, line {line}: {problem}")


def _cells(batches: list[Rows], position: int) -> list[str]:
    columns = (batch.column(position)[batch.is_data].tolist() for batch in batches)
    return list(map(str.strip, chain.from_iterable(columns)))
