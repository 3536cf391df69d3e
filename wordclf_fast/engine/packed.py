"""Strings as one UTF-8 buffer and its offsets."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast._native import sources


class Packed:
    """Strings laid end to end: row i is ``data[offsets[i]:offsets[i + 1]]``, in UTF-8.

    The buffers are validated and not copied. ``missing`` marks rows that have no value.
    """

    __slots__ = ("_data", "_offsets", "_validity")

    def __init__(self, data: Any, offsets: ArrayLike, missing: ArrayLike | None = None) -> None:
        array = data if isinstance(data, np.ndarray) else np.frombuffer(data, np.uint8)
        if array.dtype != np.uint8 or array.ndim != 1:
            raise TypeError("data must be bytes or a one-dimensional uint8 array")
        self._data: NDArray[np.uint8] = np.ascontiguousarray(array)
        self._offsets = _checked_offsets(np.asarray(offsets), len(array))
        self._validity: NDArray[np.uint8] | None = None
        if missing is not None:
            absent = np.asarray(missing, bool)
            if absent.shape != (len(self),):
                raise ValueError(f"missing must have one entry for each of the {len(self)} rows")
            if absent.any():
                self._validity = np.packbits(~absent, bitorder="little")

    @property
    def data(self) -> NDArray[np.uint8]:
        """The rows' UTF-8."""
        return self._data

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Where each row starts in ``data``, and where the last one ends."""
        return self._offsets

    @property
    def missing(self) -> NDArray[np.bool_] | None:
        """Which rows have no value, or None if all have one."""
        if self._validity is None:
            return None
        absent: NDArray[np.bool_] = np.unpackbits(self._validity, bitorder="little") == 0
        return absent[: len(self)]

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, rows: int) -> str | None: ...
    @overload
    def __getitem__(self, rows: slice | NDArray[Any] | list[int]) -> Packed: ...
    def __getitem__(self, rows: int | slice | NDArray[Any] | list[int]) -> str | Packed | None:
        """One string, or the rows that a slice, a mask or an array of positions selects."""
        if isinstance(rows, slice):
            start, stop, step = rows.indices(len(self))
            if step == 1 and self._validity is None:
                return Packed(self._data, self._offsets[start : max(start, stop) + 1])
            rows = np.arange(start, stop, step)
        elif not isinstance(rows, (np.ndarray, list)):
            return sources.decode_rows(source_of(self[[operator.index(rows)]]))[0]
        packer = sources.Packer()
        packer.add_chosen(source_of(self), _positions(np.asarray(rows), len(self)))
        return finish(packer)

    def __iter__(self) -> Iterator[str | None]:
        for start in range(0, len(self), 65536):
            yield from self[start : start + 65536].tolist()

    def tolist(self) -> list[Any]:
        """The rows as str or None. Bytes that are not UTF-8 become lone surrogates."""
        return sources.decode_rows(source_of(self))

    def __reduce__(self) -> tuple[Any, ...]:
        first, end = self._offsets[0], self._offsets[-1]
        return Packed, (self._data[first:end], self._offsets - first, self.missing)

    def __repr__(self) -> str:
        shown = [repr(row) for row in self[:5]] + ["..."] * (len(self) > 5)
        return f"Packed({len(self):,} rows: {', '.join(shown)})"


def _checked_offsets(offsets: NDArray[Any], size: int) -> NDArray[np.int64]:
    if offsets.ndim != 1 or not len(offsets):
        raise ValueError("offsets must be one-dimensional, with one more entry than there are rows")
    if offsets.dtype.kind not in "iu":
        raise TypeError(f"offsets must be integers, not {offsets.dtype}")
    if offsets[0] < 0 or offsets[-1] > size:
        raise ValueError(
            f"offsets run from {offsets[0]} to {offsets[-1]}, outside the data's {size} bytes"
        )
    falls = offsets[1:] < offsets[:-1]
    if falls.any():
        raise ValueError(f"offsets must not decrease, but do at row {falls.argmax()}")
    return np.ascontiguousarray(offsets, np.int32 if offsets.dtype == np.int32 else np.int64)


def _positions(rows: NDArray[Any], count: int) -> NDArray[np.int64]:
    if rows.dtype == bool and rows.shape == (count,):
        return np.flatnonzero(rows)
    if rows.ndim != 1 or (len(rows) and rows.dtype.kind not in "iu"):
        raise IndexError(f"select with positions, or with a mask of {count} booleans")
    if len(rows) and not -count <= rows.min() <= rows.max() < count:
        raise IndexError(f"a position is out of range for {count} rows")
    positions = rows.astype(np.int64)
    positions[positions < 0] += count
    return positions


def source_of(packed: Packed, first_row: int = 0) -> sources.Source:
    offsets = packed._offsets
    return sources.from_offsets(
        packed._data, offsets, offsets.itemsize, packed._validity, 0, len(offsets) - 1, first_row
    )


def finish(packer: sources.Packer) -> Packed:
    packer.finish()
    missing = np.frombuffer(packer.given_as, np.uint8) == 0
    return Packed(packer.data, np.frombuffer(packer.offsets, np.int64), missing)


def from_sizes(data: Any, sizes: NDArray[Any]) -> Packed:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return Packed(data, offsets)


def in_characters(utf8: NDArray[np.uint8], positions: NDArray[np.int64]) -> NDArray[np.int64]:
    """Positions in bytes, as positions in characters."""
    return positions - np.searchsorted(np.flatnonzero(utf8 & 0xC0 == 0x80), positions)


def concatenate(batches: Sequence[Packed]) -> Packed:
    """Join batches that have no missing values."""
    data = [batch.data[batch.offsets[0] : batch.offsets[-1]] for batch in batches]
    sizes = [np.diff(batch.offsets).astype(np.int32) for batch in batches]
    return from_sizes(np.concatenate(data), np.concatenate(sizes))
