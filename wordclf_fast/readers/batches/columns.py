"""Columns of results, in the forms that ``row_text.join`` writes as cells or as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from itertools import compress, count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.readers.files import line_bounds
from wordclf_fast.readers.tables.cells import as_text_cell, quoted

Mask: TypeAlias = NDArray[np.bool_]

BETWEEN_NAMES = ";"  # where a cell holds a list of them


class Named(NamedTuple):
    """A column whose values are a few names, or a few lists of names."""

    codes: NDArray[Any]
    names: Sequence[str] | Sequence[list[str]]


class Rounded(NamedTuple):
    """A column of numbers with so many decimals. NaN is a missing one."""

    values: NDArray[Any]
    decimals: int


Columns: TypeAlias = dict[str, Any]
"""Each is an array, a list, Named, Rounded, or Columns that are nested under one name."""


def names_where(marks: Mask, names: Sequence[str]) -> Named:
    """For each row, a list of the names for which ``marks[name, row]`` is set. Code 0 is none."""
    rows = np.flatnonzero(marks.any(axis=0))
    bits = np.ascontiguousarray(np.packbits(marks[:, rows], axis=0).T)
    patterns = bits.view(f"S{bits.shape[1]}").ravel()
    _, examples, numbers = np.unique(patterns, return_index=True, return_inverse=True)
    codes = np.zeros(len(marks[0]), np.int32)
    codes[rows] = numbers + 1
    lists = [list(compress(names, pattern)) for pattern in np.unpackbits(bits[examples], axis=1)]
    return Named(codes, [[], *lists])


def free_names(names: Sequence[str], is_taken: Callable[[list[str]], object]) -> list[str]:
    """The names, or if one is taken all of them with a number, as in score_2.

    Many exports have a "reason" of their own, so that one's clash renames no other column.
    """

    def numbered(some: Sequence[str], number: int) -> list[str]:
        return [f"{name}_{number}" if number > 1 else name for name in some]

    reasons = [name for name in names if name.endswith("reason")]
    others = [name for name in names if name not in reasons]
    for_others = next(n for n in count(1) if not is_taken(numbered(others, n)))
    for_reasons = next(n for n in count(for_others) if not is_taken(numbered(reasons, n)))
    chosen = numbered(others, for_others) + numbered(reasons, for_reasons)
    return list(map(dict(zip(others + reasons, chosen, strict=True)).__getitem__, names))


def flattened(columns: Columns, prefix: str = "") -> Columns:
    """A table has no nested columns, so "quality" under "wordclf" is wordclf_quality."""
    found: Columns = {}
    for name, column in columns.items():
        is_nested = isinstance(column, dict)
        found |= flattened(column, f"{name}_") if is_nested else {prefix + name: column}
    return found


def selected(column: Any, rows: Mask) -> Any:
    """Some rows of a column, or of Columns."""
    if isinstance(column, dict):
        return {name: selected(inner, rows) for name, inner in column.items()}
    if isinstance(column, Named):
        return Named(column.codes[rows], column.names)
    is_rounded = isinstance(column, Rounded)
    return Rounded(column.values[rows], column.decimals) if is_rounded else column[rows]


def as_cells(columns: Columns, delimiter: bytes) -> list[Any]:
    """Each value after a delimiter."""
    return [text for column in columns.values() for text in (delimiter, _values(column, delimiter))]


def as_rows(columns: Columns, chosen: Mask, is_judged: Mask) -> list[tuple[Any, ...]]:
    """For each chosen row, its values as Python's own. A row that was not judged has none."""
    values = [_python_values(selected(column, chosen)) for column in columns.values()]
    rows = zip(is_judged[chosen].tolist(), *values, strict=True)
    return [row[1:] if row[0] else () for row in rows]


def _python_values(column: Any) -> list[Any]:
    """None stands for a missing number, and for an empty list of names."""
    if isinstance(column, Named):
        names = [n if isinstance(n, str) else BETWEEN_NAMES.join(n) or None for n in column.names]
        return [names[code] for code in column.codes.tolist()]
    if isinstance(column, Rounded):
        column = column.values.astype(float).round(column.decimals)
    return [value if math.isfinite(value) else None for value in column.tolist()]


def as_json(columns: Columns, opening: bytes = b"{") -> list[Any]:
    """The members of an object, with ``opening`` before them and no closing brace."""
    found: list[Any] = []
    for name, column in columns.items():
        key = (b"," if found else opening) + json.dumps(name, ensure_ascii=False).encode() + b":"
        is_nested = isinstance(column, dict)
        found += [*as_json(column, key + b"{"), b"}"] if is_nested else [key, _values(column)]
    return found


def _values(column: Any, delimiter: bytes | None = None) -> Any:
    """As the cells of a table with this delimiter, or else as JSON."""
    if isinstance(column, Named):
        texts = [_name(name, delimiter) for name in column.names]
        bounds = np.cumsum([0, *map(len, texts)], dtype=np.int32)
        return b"".join(texts), bounds.take(column.codes), bounds[1:].take(column.codes)
    if isinstance(column, np.ndarray) and column.dtype.kind == "i":
        column = Rounded(column, 0)
    if isinstance(column, Rounded):
        return (
            b"" if delimiter else b"null",
            np.ascontiguousarray(column.values, float),
            column.decimals,
        )
    import msgspec

    text = msgspec.json.Encoder().encode_lines(column if type(column) is list else column.tolist())
    bounds = line_bounds(text)
    return text, bounds[:-1], bounds[1:] - 1


def _name(name: str | list[str], delimiter: bytes | None) -> bytes:
    if delimiter is None:
        return json.dumps(name, ensure_ascii=False).encode()
    names = [name] if isinstance(name, str) else name
    return quoted(BETWEEN_NAMES.join(map(as_text_cell, names)), delimiter)
