"""The detector's hash table, which src/detection/table.pxd explains."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordclf_fast._native import detector
from wordclf_fast.engine.keys import run_starts
from wordclf_fast.model.stages.base import aligned_zeros

MOST_WEIGHT = 127
"""So that the sum over a window fits in 16 bits."""

_WORDS_A_BUCKET = 7  # of 15, so that about one word in 2,000 finds no room
_CACHE_LINE = 64
# A key is a word's hash with its column and weight as the lowest bits, which no lookup reads.
_WEIGHT_BITS = 7
_PAYLOAD_BITS = _WEIGHT_BITS + (detector.COLUMNS - 1).bit_length()


class Table(NamedTuple):
    buckets: NDArray[np.uint32]
    weights: NDArray[np.uint8]
    alphabet: NDArray[np.bool_]
    costs: Sequence[int]
    strange_cost: int


EMPTY = Table(
    np.zeros((1, detector.BUCKET_ENTRIES), np.uint32),
    np.zeros((1, detector.COLUMNS), np.uint8),
    np.ones(detector.ALPHABET_POINTS, bool),
    [0] * detector.LENGTHS,
    0,
)
"""It knows every letter and no word."""


def keys_of(column: int, hashes: NDArray[np.uint64], weights: NDArray[Any]) -> NDArray[np.uint64]:
    """Some words with their weights for one column, in a form that sorts quickly."""
    whole = np.rint(weights).clip(0, MOST_WEIGHT).astype(np.uint64)
    keys = hashes >> _PAYLOAD_BITS << _PAYLOAD_BITS | column << _WEIGHT_BITS | whole
    return np.compress(whole > 0, keys)


def hash_table(
    keys_by_column: Iterable[NDArray[np.uint64]],
) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """The buckets and the rows of weights."""
    keys = np.concatenate(list(keys_by_column))
    keys.sort()
    starts = run_starts(keys >> _PAYLOAD_BITS)
    hashes = keys[starts]
    payloads = (keys.astype(np.uint16) & (1 << _PAYLOAD_BITS) - 1).view(np.uint16)
    del keys
    rows, weights = _shared_rows(payloads, starts)
    highest = np.maximum.reduceat(payloads.astype(np.uint8) & MOST_WEIGHT, starts)
    order = np.argsort(MOST_WEIGHT - highest, kind="stable")
    buckets = _in_cache_lines(len(hashes) // _WORDS_A_BUCKET + 1, np.uint32)
    detector.fill_buckets(buckets, hashes[order], rows[order])
    return buckets, weights


def _shared_rows(
    payloads: NDArray[np.uint16], starts: NDArray[np.intp]
) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """Each word's row, and the rows. A sum of random numbers tells which words' rows are alike."""
    sizes = np.diff(starts, append=len(payloads))
    # The sums grow with the number of languages, so the rows that most words share lie together.
    least = 1 << 56
    random = np.random.default_rng(0).integers(least, least + least // 4, 1 << _PAYLOAD_BITS)
    _, examples, alike = np.unique(
        np.add.reduceat(random[payloads], starts), return_index=True, return_inverse=True
    )
    rows = (alike + 1).astype(np.uint32)  # row 0 is that of unknown words
    if len(examples) >= 1 << detector.ROW_BITS:
        raise ValueError(f"the lists need {len(examples):,} rows of weights, which is too many")
    is_example = np.zeros(len(starts), bool)
    is_example[examples] = True
    kept = payloads[np.repeat(is_example, sizes)]
    weights = _in_cache_lines(len(examples) + 1, np.uint8)
    cells = np.repeat(rows[is_example], sizes[is_example]), kept >> _WEIGHT_BITS
    weights[cells] = kept & MOST_WEIGHT
    return rows, weights


def _in_cache_lines(rows: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros, with each row in a cache line of its own."""
    return aligned_zeros(rows * _CACHE_LINE).view(dtype).reshape(rows, -1)
