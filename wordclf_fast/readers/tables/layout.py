"""Find a table's delimiter and header, by reading its first rows with the csv module.

A column's name settles both: the header is the row that holds it. With numbers alone, just one
delimiter may fit, and a first row is a header if it has text where the rest have numbers.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee, zip_longest
from typing import NamedTuple

from wordclf_fast._native.table_rows import LONGEST_ROW
from wordclf_fast.readers.streams import suffix_of

DELIMITERS = ",;\t|"
TABLE_SUFFIXES = (".csv", ".tsv")
USE_COLUMN = (
    "name the column with --column (column= in Python), "
    "or give its number from 1 if there is no header"
)
USE_DELIMITER = "--delimiter (delimiter= in Python)"
CHECK = "check --column and --delimiter"
FIRST_ROWS = 60  # a title and notes may stand above the header
_MOST_NOTES = 2  # of those, that are as full as a row of the table
_TELLING_LINES = 5
_TIGHT_MARK = re.compile(f"[{DELIMITERS}](?! )")
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"(?<=;)-?\d+,\d+(?![^;\r\n])|^-?\d+,\d+(?=;)", re.MULTILINE)
_VALUE = re.compile(r"[-+]?[.,]?\d[\d.,:/ -]*(e[-+]?\d+|%)?|true|false|yes|no|n/?a|nan|null")
_FLAGS = frozenset("tfyn")  # values, or names such as n and y


class MissingColumnError(ValueError):
    """No header holds the name, or the table is not as wide as the number."""


class _Row(NamedTuple):
    cells: list[str]  # trimmed, in lower case
    lines: range  # from 0

    @property
    def is_title(self) -> bool:
        return not any(self.cells[1:])


class Layout(NamedTuple):
    """How a table is written. The default is no table: each line is one cell."""

    delimiter: str = ""
    width: int = 1
    header: Sequence[str] = ()
    header_lines: range = range(0)  # from 0; the data starts after them

    def has_any(self, names: Iterable[str]) -> bool:
        """Whether a column has one of these names."""
        return any(_plain(name) in self.header for name in names)

    def position(self, column: str, name: str) -> int:
        """From 0, of a column that is given by its name or by its number from 1."""
        wanted = _plain(column)
        if _is_number(wanted) and int(wanted) <= self.width:
            return int(wanted) - 1
        if self.header.count(wanted) > 1:
            raise ValueError(f"{name} has more than one column named {column!r}: give its number")
        if wanted not in self.header:
            found = f"its header is {self.header}" if self.header else f"its width is {self.width}"
            raise MissingColumnError(f"{name} has no column {column!r}: {found}; {CHECK}")
        return self.header.index(wanted)


def find_layout(
    lines: Iterable[str],
    name: str,
    columns: Sequence[str],
    delimiter: str | None,
    is_sheet: bool = False,
) -> Layout:
    """The layout under which the file has these columns. It takes no more lines than it needs."""
    if not columns:
        return Layout()
    if delimiter is not None and (
        len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0'
    ):
        raise ValueError(f"a delimiter is one ASCII character and no quote, not {delimiter!r}")
    marks = delimiter or ("\t" + DELIMITERS if suffix_of(name) == ".tsv" else DELIMITERS)
    names = {_plain(column) for column in columns if not _is_number(_plain(column))}
    limit = csv.field_size_limit(LONGEST_ROW)
    try:
        if names:
            return _by_names(
                lines, name, names, marks, is_sheet or suffix_of(name) in TABLE_SUFFIXES
            )
        return _by_shape(lines, name, marks, [int(column) - 1 for column in columns])
    finally:
        csv.field_size_limit(limit)


def refuse_table(lines: Iterable[str], name: str) -> None:
    """Raise if these lines of free text are more likely the rows of a table.

    Text has commas too, but not as many in each line, and it puts a space after them.
    """
    counts: list[set[tuple[str, int]]] = []
    for line in islice(filter(str.strip, lines), _TELLING_LINES):
        counts.append(set(Counter(_TIGHT_MARK.findall(_QUOTED.sub("_", line.strip()))).items()))
        if not set.intersection(*counts):
            break
    if suffix_of(name) in TABLE_SUFFIXES or (len(counts) > 1 and set.intersection(*counts)):
        raise ValueError(f"{name} is a table: {USE_COLUMN}; or give --lines to take whole lines")


def _plain(cell: str) -> str:
    return " ".join(cell.split()).casefold()


def _is_number(column: str) -> bool:
    return column.isdecimal() and int(column) > 0


def _first_rows(lines: Iterable[str], mark: str, quoted: bool = True) -> Iterator[_Row]:
    """Those that are not blank. Faults are left for the reading of the whole table to report."""
    reader = csv.reader(
        lines, delimiter=mark, quotechar='"' if quoted else None, skipinitialspace=True
    )
    start = 0
    try:
        for cells in islice(reader, FIRST_ROWS):
            if any(plain := list(map(_plain, cells))):
                yield _Row(plain, range(start, reader.line_num))
            start = reader.line_num
    except csv.Error:
        return


def _by_names(
    lines: Iterable[str], name: str, names: set[str], marks: str, is_table: bool
) -> Layout:
    readings: dict[str, list[_Row]] = {mark: [] for mark in marks}
    for rows in zip_longest(*map(_first_rows, tee(lines, len(readings)), readings)):
        for mark, row in zip(readings, rows, strict=True):
            if row and not row.is_title and _holds(row, names, readings[mark]):
                return Layout(mark, len(row.cells), row.cells, row.lines)
            readings[mark] += filter(None, [row])

    # One column. In a plain list, a word further down that equals its name is no header.
    within = None if is_table else 1
    for mark, found in sorted(readings.items(), key=lambda item: _splits(item[1])):
        for at, row in enumerate(found[:within]):
            if _holds(row, names, found[:at]):
                return Layout(mark, len(row.cells), row.cells, row.lines)
    found = max(readings.values(), key=_splits)
    if not found:
        raise MissingColumnError(f"{name} is empty")
    likeliest = max(found, key=lambda row: (len(names.intersection(row.cells)), not row.is_title))
    lacking = sorted(names.difference(likeliest.cells) or names)
    raise MissingColumnError(
        f"{name} has no column {' and '.join(map(repr, lacking))}: "
        f"line {likeliest.lines.start + 1} holds {likeliest.cells[:20]}; {CHECK}"
    )


def _holds(row: _Row, names: set[str], above: list[_Row]) -> bool:
    """Whether a row is the header of these columns, and not data that has their names as words."""
    if not names <= set(row.cells):
        return False
    alike = [cells for cells, _ in above if len(cells) == len(row.cells) and all(cells)]
    notes = sum(not cells[0].startswith("#") for cells in alike)
    return notes <= (0 if any(map(_VALUE.fullmatch, row.cells)) else _MOST_NOTES)


def _splits(rows: list[_Row]) -> float:
    """The share of the rows that have several cells."""
    return sum(len(row.cells) > 1 for row in rows) / max(len(rows), 1)


def _by_shape(lines: Iterable[str], name: str, marks: str, columns: list[int]) -> Layout:
    *copies, lines = tee(lines, len(marks) + 1)
    readings = {
        mark: list(_first_rows(copy, mark)) for mark, copy in zip(marks, copies, strict=True)
    }
    if not any(readings.values()):
        return Layout(marks[0], max(columns) + 1)
    head = list(islice(lines, max(rows[-1].lines.stop for rows in readings.values() if rows)))
    if "\t" in marks:  # a quote may be a token there
        literal = list(_first_rows(head, "\t", quoted=False))
        if len({len(row.cells) for row in literal}) == 1:
            readings["\t"] = literal

    fits = [mark for mark, rows in readings.items() if _splits(rows) >= 0.5]
    if len(fits) > 1:
        bare = _DECIMAL_COMMA.sub("", _QUOTED.sub("", "".join(head)))
        fits = [mark for mark in fits if mark in bare]
    if "\t" in fits:  # text holds the other marks, but no tabs
        fits = ["\t"]
    if len(fits) > 1:
        raise ValueError(
            f"{name} could be split at {' or '.join(map(repr, fits))}: choose with {USE_DELIMITER}"
        )
    mark = min(fits or readings, key=lambda mark: _splits(readings[mark]))

    rows = [row for row in readings[mark] if not row.is_title] or readings[mark]
    if _is_header(rows, columns[0]):
        if _is_header(rows[1:], columns[0]):
            raise ValueError(f"{name} may have several header rows: give --column a name")
        return Layout(mark, len(rows[0].cells), rows[0].cells, rows[0].lines)
    widths = Counter(len(row.cells) for row in rows)
    return Layout(mark, max(widths, key=widths.__getitem__, default=1))


def _is_header(rows: list[_Row], words_at: int) -> bool:
    """Whether the first row has no value, but a name above a column that is mostly values."""
    if len(rows) < 2:
        return False
    columns = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
    named = False
    for at, (first, *rest) in enumerate(columns):
        if at == words_at or (at and not first):  # pandas leaves the index, at 0, with no name
            continue
        flags = _FLAGS.issuperset(rest)
        if _VALUE.fullmatch(first) or (flags and first in _FLAGS):
            return False
        named |= flags or 2 * sum(bool(_VALUE.fullmatch(cell)) for cell in rest) > len(rest)
    return named
