"""Every accepted kind of input, as parts that the kernel can read in place."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import sources
from wordclf_fast._native.sources import Source
from wordclf_fast.engine.packed import Packed, finish, source_of

_FIRST_ROWS = 256
_CHUNK_ROWS = 1 << 14
_CHUNK_BYTES = 1 << 19
_STRING_TYPES = {"u": 4, "z": 4, "U": 8, "Z": 8, "vu": 0, "vz": 0}  # Arrow's, with offset widths


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Words: TypeAlias = Iterable[Any] | ArrowArray | ArrowStream


class Coded:
    """A categorical column: each row is a position in ``values``, or missing."""

    def __init__(self, values: Words, codes: NDArray[Any], validity: Any = None, skip: int = 0):
        self.values, self._codes, self._validity, self._skip = values, codes, validity, skip

    def __len__(self) -> int:
        return len(self._codes) - self._skip

    def positions(self, value_count: int) -> Iterator[tuple[int, NDArray[np.int64]]]:
        """Yield runs of positions, -1 where missing, each with its first row."""
        for start in range(self._skip, len(self._codes), _CHUNK_ROWS):
            codes = self._codes[start : start + _CHUNK_ROWS].astype(np.int64)
            if self._validity is not None:
                bits = np.frombuffer(self._validity, np.uint8)[start // 8 :][: _CHUNK_ROWS // 8 + 1]
                valid = np.unpackbits(bits, bitorder="little")[start % 8 :][: len(codes)]
                codes |= valid.view(np.int8) - 1
            if codes.min() < -1 or codes.max() >= value_count:
                raise ValueError("a categorical column has a code outside its dictionary")
            yield start - self._skip, codes


Parts: TypeAlias = list[Source | Coded] | Iterator[Source]
"""An iterator's parts are copies, made one by one so that they need not pile up."""


def parts_of(words: Words) -> Parts:
    kind: type = type(words)
    return _reader(kind)(words)


@lru_cache(64)
def _reader(kind: type) -> Callable[[Any], Parts]:
    if kind is list or kind is tuple:
        return lambda items: [sources.from_sequence(items, 0)]
    if issubclass(kind, Packed):
        return lambda packed: [source_of(packed)]
    if issubclass(kind, (str, bytes, bytearray, memoryview)):
        raise TypeError(
            "expected a collection of strings, not one string: "
            "pass [word], or test a single word with `word in clf`"
        )
    if issubclass(kind, np.ndarray):
        return _from_numpy
    if pandas := sys.modules.get("pandas"):
        if issubclass(kind, (pandas.Series, pandas.Index)):
            return lambda column: parts_of(column.values)
        if issubclass(kind, pandas.Categorical):
            return lambda column: [Coded(column.categories, column.codes)]
        if issubclass(kind, pandas.arrays.ArrowExtensionArray):
            return lambda column: _from_arrow(column.__arrow_array__())
        if issubclass(kind, pandas.api.extensions.ExtensionArray):
            return lambda column: _from_numpy(np.asarray(column))
    if hasattr(kind, "columns"):
        raise TypeError("expected one column, not a whole table: pass df['name']")
    if hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "__arrow_c_array__"):
        return _from_arrow
    if not issubclass(kind, Iterable):
        raise TypeError(f"expected a collection of strings, not {kind.__name__}")
    return _from_iterable


def pack(words: Words) -> Packed:
    """Copy any accepted input into a Packed, the form that is fastest to classify."""
    if isinstance(words, Packed):
        return words
    packer = sources.Packer()
    for part in parts_of(words):
        if isinstance(part, Coded):
            values = source_of(pack(part.values))
            for _, positions in part.positions(len(values)):
                packer.add_chosen(values, positions)
        else:
            packer.add(part, 0, len(part), sys.maxsize)
    return finish(packer)


def _from_iterable(words: Iterable[Any]) -> Parts:
    items = iter(words)
    chunk = list(islice(items, _FIRST_ROWS))
    return _chunks(chunk, items) if len(chunk) == _FIRST_ROWS else parts_of(chunk)


def _chunks(chunk: list[Any], items: Iterator[Any]) -> Iterator[Source]:
    """A generator may make large strings, so chunks grow only while the strings are small."""
    row = 0
    while chunk:
        yield sources.from_sequence(chunk, row)
        row += len(chunk)
        largest = max(map(sys.getsizeof, chunk[:: len(chunk) // 8 + 1]))
        chunk = list(islice(items, min(_CHUNK_ROWS, 1 + 8 * _CHUNK_BYTES // largest)))


def _from_numpy(array: NDArray[Any]) -> Parts:
    if array.ndim != 1:
        raise TypeError(f"expected a one-dimensional array, not one of shape {array.shape}")
    plain = not hasattr(array, "mask")
    if plain and array.dtype.kind == "T":
        return _from_string_dtype(array)
    if plain and array.dtype.kind in "SUO" and array.dtype.isnative:
        return [sources.from_array(array, 0)]
    starts = range(0, len(array), _CHUNK_ROWS)
    return (sources.from_sequence(array[i : i + _CHUNK_ROWS].tolist(), i) for i in starts)


def _from_string_dtype(array: NDArray[Any]) -> Iterator[Source]:
    row = 0
    while row < len(array):
        packer = sources.Packer()
        first, row = row, packer.add_strings(array, row, _CHUNK_BYTES)
        yield packer.source(first)


def _from_arrow(column: Any) -> Parts:
    import nanoarrow

    if hasattr(column, "__arrow_c_stream__"):
        chunks = nanoarrow.c_array_stream(column)
        schema = chunks.get_schema()
    else:
        chunks = [nanoarrow.c_array(column)]
        schema = chunks[0].schema
    values = schema.dictionary or schema
    layout = values.format
    if layout not in _STRING_TYPES and layout != "n":
        found = nanoarrow.schema(values).type.name.lower()
        raise TypeError(f"expected one column of strings, not an Arrow {found}")
    parts: list[Source | Coded] = []
    rows = 0
    for chunk in chunks:
        if count := len(chunk):
            parts.append(_arrow_part(chunk, layout, rows))
            rows += count
    return parts


def _arrow_part(chunk: Any, layout: str, first_row: int) -> Source | Coded:
    count, skip = len(chunk), chunk.offset
    if layout == "n":
        return sources.from_array(np.broadcast_to(np.array(None), count), first_row)
    validity, rows, *data = chunk.view().buffers
    bitmap = validity if chunk.null_count and validity.size_bytes else None
    if chunk.dictionary is not None:
        return Coded(chunk.dictionary, np.asarray(memoryview(rows))[: skip + count], bitmap, skip)
    if width := _STRING_TYPES[layout]:
        return sources.from_offsets(data[0], rows, width, bitmap, skip, count, first_row)
    return sources.from_views(rows, data[:-1], bitmap, skip, count, first_row)
