"""A word list's distinct keys, and what is known of each."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast._native.numbering import Numbering
from wordclf_fast.engine.inputs import Words, pack
from wordclf_fast.engine.keys import hashes, is_filled, run_starts, word_list
from wordclf_fast.engine.packed import Packed


@dataclass(frozen=True)
class Vocabulary:
    """Keys in the order of their hashes, which depends only on the set of keys.

    Most stages need the text of few keys. So the text stays in the list's own order, and indexing
    copies out just the keys that are asked for.
    """

    listed: Packed  # the keys as the list gave them, with its repeats
    rows: NDArray[np.intp]  # where each distinct key stands among those
    hashes: NDArray[np.uint64]
    repeats: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: slice | NDArray[Any]) -> Packed:
        return self.listed[self.rows[chosen]]

    def only(self, chosen: NDArray[np.intp]) -> Vocabulary:
        return Vocabulary(self.listed, self.rows[chosen], self.hashes[chosen], self.repeats[chosen])


def is_among(hashed: NDArray[np.uint64], others: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """As ``np.isin``, which sorts both, and whose first call imports ``numpy.ma``."""
    numbering = Numbering(len(others))
    numbering.add(others)
    return numbering.find(hashed) >= 0


def read_vocabulary(
    words: Words, counts: ArrayLike | None = None
) -> tuple[Vocabulary, NDArray[np.float64] | None]:
    """The distinct keys and, given each word's count, their Zipf values."""
    words = pack(words)
    listed = word_list(words)
    order = np.argsort(hashed := hashes(listed))
    starts = run_starts(hashed := hashed[order])
    keys = Vocabulary(listed, order[starts], hashed[starts], np.diff(starts, append=len(order)))
    if counts is None:
        return keys, None
    counted = _checked_counts(counts, words, len(listed))
    totals = (counted / counted.max())[order]
    if len(starts) < len(order):
        totals = np.add.reduceat(totals, starts)
    with np.errstate(divide="ignore"):
        return keys, np.asarray(np.log10(totals / totals.sum()) + 9)


def _checked_counts(counts: ArrayLike, words: Packed, filled: int) -> NDArray[np.float64]:
    """Those of the rows that are neither blank nor missing, of which there are ``filled``."""
    try:
        counted = np.asarray(counts, np.float64)
    except (TypeError, ValueError):
        raise TypeError("counts must be a sequence of numbers, one for each word") from None
    if counted.shape != (len(words),):
        raise ValueError(f"there are {len(words):,} words, but {counted.size:,} counts")
    kept = np.ones(len(words), bool) if filled == len(words) else is_filled(words)
    if (wrong := kept & (~np.isfinite(counted) | (counted < 0))).any():
        row = wrong.argmax()
        raise ValueError(f"a count must be 0 or more, but row {row} has {counted[row]}")
    if not (counted := counted[kept]).any():
        raise ValueError("every count is 0: leave the counts out if there are none")
    return counted
