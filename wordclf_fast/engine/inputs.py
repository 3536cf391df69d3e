"""Every accepted type of input, as sections that the kernel can read in place."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import arrow, sources
from wordclf_fast._native.arrow import Coded
from wordclf_fast._native.sources import Source
from wordclf_fast.engine.packed import Packed, finish, source_of

_FIRST_ROWS = 256
_CHUNK_ROWS = 1 << 14
_CHUNK_BYTES = 1 << 19
_FEW_CODED_ROWS = 100_000


class ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Words: TypeAlias = Iterable[Any] | ArrowArray | ArrowStream


Sections: TypeAlias = list[Source | Coded] | Iterator[Source]
"""An iterator's sections are copies, made one by one so that they need not pile up."""


def sections_of(words: Words) -> Sections:
    cls: type = type(words)
    return _reader(cls)(words)


@lru_cache(64)
def _reader(cls: type) -> Callable[[Any], Sections]:
    if cls is list or cls is tuple:
        return lambda items: [sources.from_sequence(items, 0)]
    if issubclass(cls, Packed):
        return lambda packed: [source_of(packed)]
    if issubclass(cls, (str, bytes, bytearray, memoryview)):
        raise TypeError(
            "expected a collection of strings, not one string: "
            "pass [word], or test a single word with `word in clf`"
        )
    if issubclass(cls, np.ndarray):
        return _from_numpy
    if pandas := sys.modules.get("pandas"):
        if issubclass(cls, (pandas.Series, pandas.Index)):
            return lambda column: sections_of(column.values)
        if issubclass(cls, pandas.Categorical):
            return _from_categorical
        if issubclass(cls, pandas.arrays.ArrowExtensionArray):
            return lambda column: arrow.from_stream(column.__arrow_array__())
        if issubclass(cls, pandas.api.extensions.ExtensionArray):
            return lambda column: _from_numpy(np.asarray(column))
    if (polars := sys.modules.get("polars")) and issubclass(cls, polars.Series):
        return _from_polars
    if hasattr(cls, "columns"):
        raise TypeError("expected one column, not a whole table: pass df['name']")
    if hasattr(cls, "__arrow_c_stream__"):
        return arrow.from_stream
    if hasattr(cls, "__arrow_c_array__"):
        return arrow.from_array
    if not issubclass(cls, Iterable):
        raise TypeError(f"expected a collection of strings, not {cls.__name__}")
    return _from_iterable


def pack(words: Words) -> Packed:
    """Copy any accepted input into a Packed, the form that is fastest to classify."""
    return words if isinstance(words, Packed) else finish(_copy(words))


def _copy(words: Words) -> sources.Packer:
    packer = sources.Packer()
    for section in sections_of(words):
        if isinstance(section, Coded):
            for positions in positions_in(section):
                packer.add_chosen(section.values, positions)
        else:
            packer.add(section, 0, len(section))
    return packer


def _from_iterable(words: Iterable[Any]) -> Sections:
    items = iter(words)
    chunk = sources.take(items, _FIRST_ROWS)
    return _chunks(chunk, items) if len(chunk) == _FIRST_ROWS else sections_of(chunk)


def _chunks(chunk: list[Any], items: Iterator[Any]) -> Iterator[Source]:
    """A generator may make large strings, so chunks grow only while the strings are small."""
    row = 0
    while chunk:
        yield sources.from_sequence(chunk, row)
        row += len(chunk)
        largest = max(map(sys.getsizeof, chunk[:: len(chunk) // 8 + 1]))
        chunk = sources.take(items, min(_CHUNK_ROWS, 1 + 8 * _CHUNK_BYTES // largest))


def _from_numpy(array: NDArray[Any]) -> Sections:
    if array.ndim != 1:
        raise TypeError(f"expected a one-dimensional array, not one of shape {array.shape}")
    plain = not hasattr(array, "mask")
    if plain and array.dtype.kind == "T":
        return _from_string_dtype(array)
    if plain and array.dtype.kind in "SUO" and array.dtype.isnative:
        return [sources.from_array(array, 0)]
    starts = range(0, len(array), _CHUNK_ROWS)
    return (sources.from_sequence(_objects(array[i : i + _CHUNK_ROWS]), i) for i in starts)


def _objects(array: NDArray[Any]) -> list[Any]:
    """Times in nanoseconds would come out as plain integers."""
    is_time = array.dtype.kind in "mM" and np.datetime_data(array.dtype)[0] == "ns"
    return list((array.astype(f"{array.dtype.kind}8[us]") if is_time else array).tolist())


def _from_string_dtype(array: NDArray[Any]) -> Iterator[Source]:
    row = 0
    while row < len(array):
        packer = sources.Packer()
        first, row = row, packer.add_strings(array, row, _CHUNK_BYTES)
        yield packer.source(first)


def _from_polars(column: Any) -> Sections:
    """polars copies every category of an Enum to export it, and even to give its dtype.

    So a short column of strings that is small enough to be 32-bit codes is decoded first, and the
    dtype is asked for only if the export is binary: that of an Object column holds pointers.
    """
    rows = len(column)
    may_be_coded = rows < _FEW_CODED_ROWS and column.estimated_size() < 5 * rows
    if may_be_coded and isinstance(column[0] or column.min(), str):
        column = column.cast(str)
    sections = arrow.from_stream(column)
    is_binary = sections and type(first := sections[0]) is Source and first.is_binary
    if is_binary and column.dtype == sys.modules["polars"].Object:
        return sections_of(column.to_list())
    return sections


def _from_categorical(column: Any) -> Sections:
    sections = sections_of(column.categories)
    if not (
        type(sections) is list and len(sections) == 1 and type(values := sections[0]) is Source
    ):
        values = _copy(column.categories).source(0)
    return [arrow.from_codes(values, np.ascontiguousarray(column.codes))]


def positions_in(section: Coded) -> Iterator[NDArray[np.int64]]:
    """Where the rows are among the section's values, or -1 if missing, some at a time."""
    for start in range(0, len(section), _CHUNK_ROWS):
        yield section.positions(start, min(start + _CHUNK_ROWS, len(section)))
