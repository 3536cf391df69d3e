"""Every accepted kind of input, as parts that the kernel can read in place."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordclf_fast import _sources
from wordclf_fast._sources import Source
from wordclf_fast.packed import Packed, finish, source_of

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


class Parts(NamedTuple):
    """``rows`` is None when the parts are made one by one, as they are needed."""

    parts: Iterable[Source | Coded]
    rows: int | None


def parts_of(words: Words) -> Parts:
    if type(words) is list or type(words) is tuple:
        return _whole(_sources.from_sequence(words, 0))
    if isinstance(words, Packed):
        return _whole(source_of(words))
    if isinstance(words, (str, bytes, bytearray, memoryview)):
        raise TypeError(
            "expected a collection of strings, not one string: "
            "pass [word], or test a single word with `word in clf`"
        )
    if isinstance(words, np.ndarray):
        return _from_numpy(words)
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(words, (pandas.Series, pandas.Index)):
        return parts_of(words.array)
    if pandas and isinstance(words, pandas.api.extensions.ExtensionArray):
        if isinstance(words, pandas.Categorical):
            return _whole(Coded(words.categories, words.codes))
        if isinstance(words, pandas.arrays.ArrowExtensionArray):
            return _from_arrow(words.__arrow_array__())
        return _from_numpy(np.asarray(words))
    if hasattr(type(words), "columns") or (pandas and isinstance(words, pandas.DataFrame)):
        raise TypeError("expected one column, not a whole table: pass df['name']")
    if hasattr(words, "__arrow_c_stream__") or hasattr(words, "__arrow_c_array__"):
        return _from_arrow(words)
    if not isinstance(words, Iterable):
        raise TypeError(f"expected a collection of strings, not {type(words).__name__}")
    return Parts(_from_iterator(iter(words)), None)


def pack(words: Words) -> Packed:
    """Copy any accepted input into a Packed, the form that is fastest to classify."""
    if isinstance(words, Packed):
        return words
    packer = _sources.Packer()
    for part in parts_of(words).parts:
        if isinstance(part, Coded):
            values = source_of(pack(part.values))
            for _, positions in part.positions(len(values)):
                packer.add_chosen(values, positions)
        else:
            packer.add(part, 0, len(part), sys.maxsize)
    return finish(packer)


def _whole(part: Source | Coded) -> Parts:
    return Parts((part,), len(part))


def _from_iterator(items: Iterator[Any]) -> Iterator[Source]:
    """A generator may make large strings, so chunks grow only while the strings are small."""
    row, limit = 0, 256
    while chunk := list(islice(items, limit)):
        yield _sources.from_sequence(chunk, row)
        row += len(chunk)
        sampled = chunk[:: len(chunk) // 8 + 1]
        limit = min(_CHUNK_ROWS, 1 + 8 * _CHUNK_BYTES // max(map(sys.getsizeof, sampled)))


def _from_numpy(array: NDArray[Any]) -> Parts:
    if array.ndim != 1:
        raise TypeError(f"expected a one-dimensional array, not one of shape {array.shape}")
    plain = not hasattr(array, "mask")
    if plain and array.dtype.kind == "T":
        return Parts(_from_string_dtype(array), len(array))
    if plain and array.dtype.kind in "SUO" and array.dtype.isnative:
        return _whole(_sources.from_array(array, 0))
    starts = range(0, len(array), _CHUNK_ROWS)
    chunks = (_sources.from_sequence(array[i : i + _CHUNK_ROWS].tolist(), i) for i in starts)
    return Parts(chunks, len(array))


def _from_string_dtype(array: NDArray[Any]) -> Iterator[Source]:
    row = 0
    while row < len(array):
        packer = _sources.Packer()
        first, row = row, packer.add_strings(array, row, _CHUNK_BYTES)
        yield source_of(finish(packer), first)


def _from_arrow(column: Any) -> Parts:
    import nanoarrow

    stream = nanoarrow.c_array_stream(column)
    schema = stream.get_schema()
    values = schema.dictionary or schema
    if values.format not in _STRING_TYPES and values.format != "n":
        found = nanoarrow.schema(values).type.name.lower()
        raise TypeError(f"expected one column of strings, not an Arrow {found}")
    parts: list[Source | Coded] = []
    rows = 0
    for chunk in stream:
        if len(chunk) and values.format == "n":
            parts.append(_sources.from_array(np.broadcast_to(np.array(None), len(chunk)), rows))
        elif len(chunk):
            parts.append(_arrow_part(chunk, rows))
        rows += len(chunk)
    return Parts(parts, rows)


def _arrow_part(chunk: Any, first_row: int) -> Source | Coded:
    view = chunk.view()
    validity, rows, *data = map(memoryview, view.buffers)
    bitmap = validity if validity.nbytes and chunk.null_count else None
    if chunk.dictionary is not None:
        codes = np.asarray(rows)[: view.offset + len(view)]
        return Coded(chunk.dictionary, codes, bitmap, view.offset)
    if width := _STRING_TYPES[chunk.schema.format]:
        return _sources.from_offsets(
            data[0], rows, width, bitmap, view.offset, len(view), first_row
        )
    return _sources.from_views(rows, data[:-1], bitmap, view.offset, len(view), first_row)
