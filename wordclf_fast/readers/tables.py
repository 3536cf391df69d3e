"""CSV and TSV tables, as spreadsheets and people save them."""

from __future__ import annotations

import csv
from io import StringIO

import numpy as np
from numpy.typing import NDArray

DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30  # rows, since a title may stand above it

_Cells = tuple[list[str], NDArray[np.intp], NDArray[np.intp]]  # with each row's width and line


def number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


class Table:
    """The rows that are not blank, as one array of trimmed cells and where each row starts."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.header: list[str] | None = None
        lines = [line for line in text[:100_000].split("\n")[:200] if line.strip()]
        delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
        cells, widths, numbers = (self._parse if '"' in text else _split)(text, delimiter)
        self._cells = np.array(list(map(str.strip, cells)), object)
        starts = np.cumsum(widths) - widths
        self._rows = np.stack([starts, widths, numbers], axis=1)
        self._rows = self._rows[np.logical_or.reduceat(self._cells != "", starts)]

    def _parse(self, text: str, delimiter: str) -> _Cells:
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        cells, widths, numbers = [], [], [1]
        try:
            for row in reader:
                cells += row or [""]
                widths.append(len(row) or 1)
                numbers.append(reader.line_num + 1)
        except csv.Error as error:
            problem = f"the quotes do not make a valid row ({error})"
            raise ValueError(f"{self.name}, line {numbers[-1]}: {problem}") from None
        return cells, np.array(widths), np.array(numbers[:-1])

    def __len__(self) -> int:
        return len(self._rows)

    def row(self, row: int) -> list[str]:
        start, width, _ = self._rows[row]
        return list(self._cells[start : start + width])

    @property
    def width(self) -> int:
        return len(self.header or (self.row(0) if self else []))

    def error(self, row: int, problem: str) -> ValueError:
        return ValueError(f"{self.name}, line {self._rows[row, 2]}: {problem}")

    def find_header(self, *names: str) -> bool:
        """Take as the header the first row with one of these cells, and drop the rows up to it."""
        wanted = {name.strip().casefold() for name in names}
        first_rows = [self.row(row) for row in range(min(len(self), _HEADER_WITHIN))]
        width = max((sum(map(bool, cells)) for cells in first_rows), default=0)
        for row, cells in enumerate(first_rows):
            header = [cell.casefold() for cell in cells]
            if wanted & set(header) and sum(map(bool, cells)) >= min(width, 2):
                self.header, self._rows = header, self._rows[row + 1 :]
                if width >= 2:  # joined files repeat their header
                    differs = [self.column(at) != cell for at, cell in enumerate(cells)]
                    self._rows = self._rows[np.any(differs, axis=0)]
                return True
        return False

    def position(self, column: str | int, option: str) -> int:
        """A column by its name or, in a table with no header, by its number from 1."""
        name = str(column).strip().casefold()
        if self.header is None and not name.isdecimal():
            self.find_header(name)
        if self.header and self.header.count(name) > 1:
            raise ValueError(f"{self.name} has more than one column named {column!r}")
        if self.header and name in self.header:
            return self.header.index(name)
        if name.isdecimal() and 0 < int(name) <= self.width:
            return int(name) - 1
        first = self.header or (self.row(0) if self else [])
        raise ValueError(
            f"{self.name} has no column {column!r} for {option}; its first row is {first}"
        )

    def column(self, position: int) -> NDArray[np.object_]:
        """Empty where a row is too short."""
        starts, widths, _ = self._rows.T
        cells = self._cells.take(starts + position, mode="clip")
        cells[widths <= position] = ""
        return np.asarray(cells)

    def require_cells(self, *positions: int) -> None:
        """Refuse rows that lack these cells, have too many, or are no part of the data."""
        width = self.width
        for row in np.flatnonzero(self._rows[:, 1] != width).tolist():
            cells = self.row(row)
            stray = len(cells) < width and not any(map(str.isalnum, "".join(cells)[:3]))
            if any(cells[width:]) or max(positions) >= len(cells) or stray:
                problem = f"the row has {len(cells)} cells, but the table has {width} columns"
                raise self.error(row, problem)
        if len(self) > 2 and "total" in "".join(last := self.row(-1)).casefold():
            for at, total in enumerate(map(number, last)):
                if (
                    total
                    and total > 1
                    and total == sum(number(cell) or 0 for cell in self.column(at)[:-1])
                ):
                    raise self.error(-1, "the last row adds up the others; remove it")


def _split(text: str, delimiter: str) -> _Cells:
    """With no quotes, a table needs no parser."""
    data = np.frombuffer(text.encode() + b"\n", np.uint8)
    ends = data[(data == ord("\n")) | (data == ord(delimiter))]
    widths = np.diff(np.flatnonzero(ends == ord("\n")), prepend=-1)
    return text.replace(delimiter, "\n").split("\n"), widths, np.arange(1, len(widths) + 1)
