"""Read labelled cases: a table, or the contest's own JSON."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.container import StrPath
from wordclf_fast.files import name_of, read_text
from wordclf_fast.inputs import pack
from wordclf_fast.packed import Packed
from wordclf_fast.tables import Table

_LABELS = {
    **dict.fromkeys(("1", "1.0", "1,0", "true", "t", "yes", "y"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "false", "f", "no", "n"), False),
}
_LARGEST_JSON_LINE = 1 << 30


def read_labelled(
    path: StrPath, encoding: str, column: str | None, label_column: str | None
) -> tuple[Packed, NDArray[np.bool_]]:
    name, text = name_of(path), read_text(path, encoding, _LARGEST_JSON_LINE)
    if text.lstrip()[:1] in ("{", "["):
        cases = _from_json(text, name)
    else:
        cases = _from_table(Table(text, name), column, label_column)
    if not cases:
        raise ValueError(f"{name} is empty: it holds no cases")
    return pack([word for word, _ in cases]), np.array([label for _, label in cases], bool)


def _from_json(text: str, name: str) -> list[tuple[str, bool]]:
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
    return cases


def _from_table(
    table: Table, column: str | None, label_column: str | None
) -> list[tuple[str, bool]]:
    if not table.rows:
        return []
    first = table.rows[0][1]
    if not any(cell.casefold() in _LABELS for cell in first):
        named = table.find_header(column or "word", label_column or "label")
        if not named:
            table.find_header(first[0])
    header = table.header or []
    used = [
        i for i in range(len(header or first)) if any(any(row[i : i + 1]) for _, row in table.rows)
    ]
    if not table.rows:
        return []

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

    cases = []
    for (line, word), (_, label) in zip(table.cells(words_at), table.cells(labels_at), strict=True):
        if label.casefold() not in _LABELS:
            raise table.error(
                line, f"the label {label!r} is not 1 or 0, true or false, or yes or no"
            )
        cases.append((word, _LABELS[label.casefold()]))
    return cases
