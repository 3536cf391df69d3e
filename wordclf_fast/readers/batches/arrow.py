"""Arrow rows: selecting them, adding results to them, and writing them as JSON.

pyarrow's own ``array`` and its conversions of times are avoided where that is easy, because they
import pandas, which takes a quarter of a second and 40 MB.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import msgspec
import numpy as np

from wordclf_fast.engine.inputs import pack
from wordclf_fast.readers.batches.columns import Mask, Named, Rounded, free_names
from wordclf_fast.readers.compression import import_extra

pa, pq = (import_extra(module, "Parquet") for module in ("pyarrow", "pyarrow.parquet"))

_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}  # of a second


def no_rows(schema: Any) -> Any:
    return pa.RecordBatch.from_arrays([pa.nulls(0, field.type) for field in schema], schema=schema)


def select(rows: Any, chosen: Mask) -> Any:
    try:
        return rows if chosen.all() else rows.filter(_array(_bits(chosen), pa.bool_(), len(chosen)))
    except pa.ArrowNotImplementedError:  # as for string_view
        runs = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2).tolist()
        return pa.concat_batches([rows[:0], *(rows[start:end] for start, end in runs)])


def innermost(array: Any) -> Any:
    """The values of a nested column that has one leaf."""
    while array.type.num_fields:
        array = array.field(0) if pa.types.is_struct(array.type) else array.values
    return array


def column_of(column: Any) -> Any:
    """One of some ``Columns``, as an array."""
    if isinstance(column, dict):
        return pa.StructArray.from_arrays(list(map(column_of, column.values())), list(column))
    if isinstance(column, Named):
        return _names(column.names).take(column_of(column.codes))
    if isinstance(column, Rounded):
        values = column.values.astype(float).round(column.decimals)
        return _array(values, pa.float64(), len(values), _bits(np.isfinite(values)))
    if isinstance(column, list):
        return pa.array(column)
    return _array(np.ascontiguousarray(column), pa.from_numpy_dtype(column.dtype), len(column))


def _names(names: Sequence[Any]) -> Any:
    if not (names and isinstance(names[0], list)):
        return strings(names)
    bounds = np.cumsum([0, *map(len, names)], dtype=np.int32)
    return pa.ListArray.from_arrays(column_of(bounds), strings(list(chain.from_iterable(names))))


def strings(values: Sequence[str | None]) -> Any:
    packed = pack(values)
    is_valid = None if packed.missing is None else _bits(~packed.missing)
    buffers = map(pa.py_buffer, (packed.offsets.astype(np.int32), packed.data))
    return pa.Array.from_buffers(pa.string(), len(values), [is_valid, *buffers])


def _bits(marks: Mask) -> Any:
    return pa.py_buffer(np.packbits(marks, bitorder="little"))


def _array(values: Any, data_type: Any, count: int, is_valid: Any = None) -> Any:
    return pa.Array.from_buffers(data_type, count, [is_valid, pa.py_buffer(values)])


def json_columns(struct: Any) -> dict[str, list[Any]]:
    """The fields' values by name. A repeated name is numbered, or readers would keep only one."""
    columns: dict[str, list[Any]] = {}
    for field, values in zip(struct.type, struct.flatten(), strict=True):
        taken = {*columns, *(other.name for other in struct.type)} if field.name in columns else ()
        columns[free_names([field.name], set(taken).intersection)[0]] = _values(values)
    return columns


def _values(array: Any) -> list[Any]:
    """As ``to_pylist``, but such that JSON loses nothing of them."""
    held, types = array.type, pa.types
    if types.is_dictionary(held):
        return _values(array.dictionary_decode())
    if hasattr(held, "storage_type") and held.extension_name != "arrow.uuid":
        return _values(array.storage)
    if types.is_temporal(held):
        numbers = array.view(f"int{held.bit_width}").to_pylist()
        return [None if number is None else _iso_8601(number, held) for number in numbers]
    if types.is_floating(held):  # NaN and Infinity are no JSON, but Python writes and reads them
        return [
            v if v is None or math.isfinite(v) else _as_python_writes(v)
            for v in array.cast(pa.float64()).to_pylist()
        ]
    if types.is_struct(held):
        columns = json_columns(array)
        rows = zip(*columns.values(), strict=True)
        found: list[Any] = [dict(zip(columns, row, strict=True)) for row in rows]
    elif types.is_nested(held):
        is_map = types.is_map(held)
        array = array.view(pa.list_(held.field(0))) if is_map else array
        items: Any = iter(_values(array.flatten()))
        items = ([*item.values()] for item in items) if is_map else items
        found = [list(islice(items, size or 0)) for size in array.value_lengths().to_pylist()]
    else:
        try:
            return list(array.to_pylist())
        except UnicodeDecodeError:
            texts = array.cast(pa.large_binary()).to_pylist()
            return [
                t if t is None else _as_python_writes(t.decode(errors="surrogateescape"))
                for t in texts
            ]
    if array.null_count:
        found = [
            row if is_valid else None
            for row, is_valid in zip(found, array.is_valid().to_pylist(), strict=True)
        ]
    return found


def _as_python_writes(value: object) -> msgspec.Raw:
    return msgspec.Raw(json.dumps(value))


def _iso_8601(number: int, held: Any) -> str:
    """Unlike Python's own times, these have any year, and nanoseconds."""
    unit: Any = getattr(held, "unit", "D" if held.bit_width == 32 else "ms")
    if pa.types.is_duration(held):
        return f"{'-' * (number < 0)}PT{Decimal(abs(number)).scaleb(-_DIGITS[unit]):f}S"
    text = re.sub(r"\.0+$", "", str(np.datetime64(number, unit)))
    if pa.types.is_time(held):
        return text[11:] if text.startswith("1970-01-01") else "24:00:00"
    return text + "Z" * bool(getattr(held, "tz", None))
