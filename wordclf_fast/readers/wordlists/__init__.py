"""Read word lists. A file that could mean two things is an error, never a guess."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.items import JSON_START, LONGEST_JSON_LINE, read_items
from wordclf_fast.readers.streams import suffix_of
from wordclf_fast.readers.tables import Table
from wordclf_fast.readers.tables.layout import USE_COLUMN, MissingColumnError
from wordclf_fast.readers.wordlists.lines import LineReader, counts_of, words_of_lines


class WordList(NamedTuple):
    """Words, with the count of each and the language, where the file gives them."""

    words: Packed
    counts: NDArray[np.float64] | None = None
    language: str | None = None
    members: NDArray[np.uint64] | None = None  # of compounds, from a Hunspell dictionary


def read_words(
    path: StrPath,
    *,
    encoding: str = "utf-8",
    column: str | int | None = None,
    delimiter: str | None = None,
    sheet: str | int | None = None,
) -> Packed:
    """Read one word a line, JSON, a Hunspell dictionary, or one column of a table or workbook.

    The file may be compressed. Any counts are left out: ``read_word_list`` returns them too.
    """
    return read_word_list(
        path, encoding=encoding, column=column, delimiter=delimiter, sheet=sheet
    ).words


def read_word_list(
    path: StrPath,
    *,
    encoding: str = "utf-8",
    column: str | int | None = None,
    delimiter: str | None = None,
    sheet: str | int | None = None,
    count_column: str | int | None = None,
    may_be_plain: bool = False,
    read_lines: LineReader = words_of_lines,
) -> WordList:
    """As ``read_words``, with what ``train`` takes as ``counts`` and ``language``.

    If it ``may_be_plain``, a list that has no columns is read whole, whatever ``column`` says.
    ``read_lines`` reads a file that is neither a table nor JSON.
    """
    if suffix_of(path) == ".dic":
        from wordclf_fast.readers.hunspell import is_hunspell, read_hunspell

        if is_hunspell(path):
            dictionary = read_hunspell(path)
            return WordList(dictionary.words, None, dictionary.language, dictionary.members)
    if column is None and (delimiter or count_column is not None):
        raise ValueError(f"a delimiter or a column of counts is for a table: {USE_COLUMN}")
    source = Input(path, encoding)
    columns = [str(given) for given in (column, count_column) if given is not None]
    if source.is_office and columns:
        from wordclf_fast.readers.workbooks import Sheet

        found = Sheet(source, columns, None if sheet is None else str(sheet))
        table = Table([found.as_csv().encode()], found.name, columns, ",", is_sheet=True)
        return _unless_empty(_from_table(table), found.name)
    name, text = source.name, source.text(LONGEST_JSON_LINE)
    try:
        return _read(text, name, columns, delimiter, read_lines)
    except ValueError as error:
        if may_be_plain and (isinstance(error, MissingColumnError) or JSON_START.match(text)):
            with suppress(ValueError):
                return _read(text, name, [], None, read_lines)
        raise


def _read(
    text: str, name: str, columns: list[str], delimiter: str | None, read_lines: LineReader
) -> WordList:
    if JSON_START.match(text):
        found = _from_json(text, name, columns)
    elif columns and _is_table(table := Table([text.encode()], name, columns, delimiter)):
        found = _from_table(table)
    else:
        found = WordList(*read_lines(text, name))
    return _unless_empty(found, name)


def _unless_empty(found: WordList, name: str) -> WordList:
    if not len(found.words):
        raise ValueError(f"{name} is empty: it holds no words")
    return found


def _is_table(table: Table) -> bool:
    """Column 1 of a plain list is its words, without their counts and comments."""
    return bool(table.layout.width > 1 or table.header or suffix_of(table.name) == ".csv")


def _from_table(table: Table) -> WordList:
    lines, (words, *counted) = table.read(*table.positions)
    rows = [row for row, word in enumerate(words) if word]
    counts = None
    if counted:
        cells = [counted[0][row] or "0" for row in rows]
        counts = counts_of(cells)
        if not (good := np.isfinite(counts) & (counts >= 0)).all():
            row = good.argmin()
            raise table.error(lines[rows[row]], f"{cells[row]!r} is not a count")
    return WordList(pack([words[row] for row in rows]), counts)


def _from_json(text: str, name: str, columns: list[str]) -> WordList:
    entries = [(word, count) for word, count in _json_entries(text, name, columns) if word]
    counts = np.array([count for _, count in entries], float)  # NaN where there is none
    return WordList(pack([word for word, _ in entries]), counts if (counts >= 0).all() else None)


def _json_entries(text: str, name: str, columns: list[str]) -> Iterator[tuple[str, Any]]:
    """Words, pairs of a word and its count, objects of word to count, and records."""
    for item in read_items(text, name):
        value = item.value
        if type(value) is not tuple:
            pairs = [value if type(value) is list and len(value) == 2 else (value, None)]
        elif columns:
            words, *counted = (item.field(column, "--column") for column in columns)
            count = counted[0] if counted else None
            pairs = [(word, count) for word in (words if type(words) is list else [words])]
        elif all(type(count) in (int, float) for _, count in value):
            pairs = list(value)
        else:
            keys = [key for key, _ in value[:20]]
            raise item.error(f"name the field of words, among {keys}, with --column (column=)")
        for word, count in pairs:
            if not isinstance(word, str | None) or not isinstance(count, float | int | None):
                raise item.error(f"expected a word and perhaps its count, not {value!r:.60}")
            yield (word or "").strip(), count
