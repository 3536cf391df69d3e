"""Read labelled cases: a table, JSON records, or the contest's objects of word to boolean."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.items import JSON_START, LONGEST_JSON_LINE, Item, read_items
from wordclf_fast.readers.tables import Table, number
from wordclf_fast.readers.tables.layout import MissingColumnError

_LABELS = {
    **dict.fromkeys(("true", "t", "yes", "y"), True),
    **dict.fromkeys(("false", "f", "no", "n"), False),
}
_JUNK_LABELS = {"junk": True, "real": False}
_CHOOSE = "does not have just a word and a label; choose them with --column and --label-column"


def read_labelled(
    path: StrPath,
    encoding: str = "utf-8",
    column: str | None = None,
    label_column: str | None = None,
    delimiter: str | None = None,
    of_junk: bool = False,
    sheet: str | None = None,
) -> tuple[Packed, NDArray[np.bool_]]:
    """The strings, and whether each is a word, or is junk if the labels are ``of_junk``.

    The usual columns are `word` and `label`.
    """
    if (source := Input(path, encoding)).is_office:
        from wordclf_fast.readers.workbooks import Sheet

        # With no column named, any sheet will do that has a second one.
        found = Sheet(source, [given for given in (column, label_column) if given] or ["2"], sheet)
        name, text, delimiter = found.name, found.as_csv(), ","
    else:
        name, text = source.name, source.text(LONGEST_JSON_LINE)
    words: list[str] = []
    labels: list[bool | None] = []
    if JSON_START.match(text):
        for item in read_items(text, name):
            for word, label in _json_cases(item, column, label_column, of_junk):
                words.append(word)
                labels.append(label)
    elif text.strip():
        table, *positions = _open_table(text.encode(), name, column, label_column, delimiter)
        lines, (words, cells) = table.read(*positions)
        labels = list(map(cache(partial(_label, of_junk=of_junk)), cells))
        if None in labels:
            row = labels.index(None)
            raise table.error(lines[row], _no_label(cells[row]))
    if not labels:
        raise ValueError(f"{name} is empty: it holds no cases")
    return pack(words), np.array(labels, bool)


def _label(cell: str, of_junk: bool) -> bool | None:
    value, named = number(cell), _LABELS | _JUNK_LABELS if of_junk else _LABELS
    return bool(value) if value in (0, 1) else named.get(cell.casefold())


def _no_label(cell: object) -> str:
    if str(cell).casefold() in _JUNK_LABELS:
        return f"the label {cell!r} needs --junk; without that, a label says what is a listed word"
    return f"the label {cell!r} is not 1 or 0, true or false, or yes or no"


def _json_cases(
    item: Item, column: str | None, label_column: str | None, of_junk: bool
) -> Iterator[tuple[str, bool]]:
    if type(item.value) is not tuple:
        raise item.error("expected a record, or an object of word to boolean")
    cases = item.value
    if column or any(type(value) is str for _, value in cases):
        word = item.field(column or "word", "--column")
        cases = ((word, item.field(label_column or "label", "--label-column")),)
    for word, value in cases:
        if (label := _label(str(value), of_junk)) is None:
            raise item.error(_no_label(value))
        if not isinstance(word, str):
            raise item.error(f"the word {word!r} is not a string")
        yield word, label


def _open_table(
    data: bytes, name: str, column: str | None, label_column: str | None, delimiter: str | None
) -> tuple[Table, int, int]:
    """The table, and the positions of its words and labels.

    A column that is not given is the one with the usual name, or else the only one that is left.
    """
    open_by = partial(Table, [data], name, delimiter=delimiter)
    with suppress(MissingColumnError):
        table = open_by([column or "word", label_column or "label"])
        return table, table.positions[0], table.positions[1]
    named = [given for given in (column, label_column) if given]
    try:
        table = open_by(named or ["label"])  # finds a header above labels such as "junk"
    except MissingColumnError:
        table = open_by(named or ["1"])
    layout = table.layout
    known = [
        layout.position(given or usual, name) if given or usual in layout.header else None
        for given, usual in ((column, "word"), (label_column, "label"))
    ]
    # A column with no name is an index, or comes of a delimiter that ends each row.
    left = [
        position
        for position in range(layout.width)
        if position not in known and (not layout.header or layout.header[position])
    ]
    if len(left) != known.count(None):
        raise ValueError(f"{name} {_CHOOSE}")
    words_at, labels_at = (left.pop(0) if position is None else position for position in known)
    return table, words_at, labels_at
