"""CSV and TSV tables, as spreadsheets and people save them."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from io import StringIO
from itertools import islice

DELIMITERS = "\t,;|"
_HEADER_WITHIN = 30  # rows, since a title may stand above it

Row = tuple[int, list[str]]


class Table:
    """Rows that are not blank, each with its line number. Cells are trimmed."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        lines = [line for line in text[:100_000].split("\n")[:200] if line.strip()]
        delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
        self.rows = list(self._read(text, delimiter))
        self.header: list[str] | None = None

    def _read(self, text: str, delimiter: str) -> Iterator[Row]:
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                if any(trimmed := [cell.strip() for cell in cells]):
                    yield line, trimmed
                line = reader.line_num + 1
        except csv.Error as error:
            raise self.error(line, f"the quotes do not make a valid row ({error})") from None

    def error(self, line: int, problem: str) -> ValueError:
        return ValueError(f"{self.name}, line {line}: {problem}")

    def find_header(self, *names: str) -> bool:
        """Take as the header the first row with one of these cells, and drop the rows up to it."""
        wanted = {name.strip().casefold() for name in names}
        width = max((sum(map(bool, cells)) for _, cells in self.rows[:_HEADER_WITHIN]), default=0)
        for number, (_, cells) in enumerate(islice(self.rows, _HEADER_WITHIN)):
            header = [cell.casefold() for cell in cells]
            if wanted & set(header) and sum(map(bool, cells)) >= min(width, 2):
                self.header = header
                self.rows = [row for row in self.rows[number + 1 :] if row[1] != cells or width < 2]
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
        first = self.header or (self.rows[0][1] if self.rows else [])
        if name.isdecimal() and 0 < int(name) <= len(first):
            return int(name) - 1
        raise ValueError(
            f"{self.name} has no column {column!r} for {option}; its first row is {first}"
        )

    def cells(self, position: int) -> Iterator[tuple[int, str]]:
        width = len(self.header or self.rows[0][1])
        for line, cells in self.rows:
            if any(cells[width:]) or position >= len(cells):
                raise self.error(
                    line, f"the row has {len(cells)} cells, but the table has {width} columns"
                )
            yield line, cells[position]
