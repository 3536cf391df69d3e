"""Read labelled cases: a table, or the contest's own JSON."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers.files import name_of, read_text
from wordclf_fast.readers.tables import Table, number

_LABELS = {
    **dict.fromkeys(("true", "t", "yes", "y"), True),
    **dict.fromkeys(("false", "f", "no", "n"), False),
}
_LARGEST_JSON_LINE = 1 << 30
_Cases = tuple[Words, list[Any]]


def read_labelled(
    path: StrPath, encoding: str, column: str | None, label_column: str | None
) -> tuple[Packed, NDArray[np.bool_]]:
    name, text = name_of(path), read_text(path, encoding, _LARGEST_JSON_LINE)
    if text.lstrip()[:1] in ("{", "["):
        words, labels = _from_json(text, name)
    else:
        words, labels = _from_table(Table(text, name), column, label_column)
    if not labels:
        raise ValueError(f"{name} is empty: it holds no cases")
    return pack(words), np.array(labels, bool)


def _from_json(text: str, name: str) -> _Cases:
    try:
        document = json.loads(text, object_pairs_hook=tuple)  # a word may come twice
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} is not valid JSON: {error}") from None
    blocks: list[Any] = document if isinstance(document, list) else [document]
    if not all(type(block) is tuple for block in blocks):
        raise ValueError(f"{name} must hold an object of word to boolean, or a list of those")
    cases = [case for block in blocks for case in block]
    for word, label in cases:
        if not isinstance(label, bool):
            raise ValueError(f"{name}: the label of {word!r} is not true or false")
    return [word for word, _ in cases], [label for _, label in cases]


def _label(cell: str) -> bool | None:
    value = number(cell)
    return bool(value) if value in (0, 1) else _LABELS.get(cell.casefold())


def _from_table(table: Table, column: str | None, label_column: str | None) -> _Cases:
    if table and all(_label(cell) is None for cell in table.row(0)):
        named = table.find_header(column or "word", label_column or "label")
        if not named:
            table.find_header(table.row(0)[0])
    if not table:
        return [], []
    header = table.header or []
    used = [at for at in range(table.width) if any(table.column(at))]

    def position(given: str | None, usual: str, option: str) -> int | None:
        return table.position(given or usual, option) if given or usual in header else None

    words_at = position(column, "word", "--column")
    labels_at = position(label_column, "label", "--label-column")
    free = [i for i in used if i not in (words_at, labels_at)]
    if len(free) != (words_at, labels_at).count(None) and None in (words_at, labels_at):
        raise ValueError(
            f"{table.name} does not have just a word and a label in each row; "
            "choose them with --column and --label-column"
        )
    words_at = free.pop(0) if words_at is None else words_at
    labels_at = free.pop(0) if labels_at is None else labels_at

    table.require_cells(words_at, labels_at)
    cells = table.column(labels_at).tolist()
    labels = list(map(cache(_label), cells))
    if None in labels:
        row = labels.index(None)
        problem = f"the label {cells[row]!r} is not 1 or 0, true or false, or yes or no"
        raise table.error(row, problem)
    return table.column(words_at), labels
