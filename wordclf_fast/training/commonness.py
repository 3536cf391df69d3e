"""From counts to tiers of commonness, and to the short words that count in running text."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast._native.constants import ABSENT, RARE, SHORT, TIER_BITS, WINDOW_SLOTS
from wordclf_fast.engine.keys import hashes, lengths_of, normal_forms
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.stages.text import Tiers
from wordclf_fast.model.stages.words import Common

# Commonness is on the Zipf scale: the log10 of a word's count in 10^9 words of text.
# Where the tiers above RARE start: each is five times as common as the last.
_TIER_STARTS = (2.4, 3.1, 3.8, 4.5, 5.2)
# What a word of one, two or three letters needs. Below that, frequency lists hold most strings so
# short, and yet such words make up under 1% of a text.
_SHORT_WORD_NEEDS = (5.3, 3.9, 3.0)
_LOAD = 0.65  # of the table; about one word in a thousand then finds no slot
_MOST_TIERED = 1 << 18  # words; their table is 1.6 MB


def zipf_values(keys: Packed, words: Packed, counts: ArrayLike) -> NDArray[np.float64]:
    """One for each of ``keys``, which are the distinct ``words`` in the order of their hashes."""
    try:
        counted = np.asarray(counts, np.float64)
    except (TypeError, ValueError):
        raise TypeError("counts must be a sequence of numbers, one for each word") from None
    if counted.shape != (len(words),):
        raise ValueError(f"there are {len(words):,} words, but {counted.size:,} counts")
    forms, states = normal_forms(words)
    rows = np.flatnonzero((np.diff(forms.offsets) > 0) & (states & ABSENT == 0))
    counted = counted[rows]
    if (wrong := ~np.isfinite(counted) | (counted < 0)).any():
        row = wrong.argmax()
        raise ValueError(f"a count must be 0 or more, but row {rows[row]} has {counted[row]}")
    if not counted.any():
        raise ValueError("every count is 0: leave the counts out if there are none")
    _, places = np.unique(hashes(words)[rows], return_inverse=True)
    totals = np.bincount(places, counted / counted.max(), len(keys))
    with np.errstate(divide="ignore"):
        return np.asarray(np.log10(totals / totals.sum()) + 9)


def short_words(keys: Packed) -> Common:
    return Common.of(keys[lengths_of(keys) <= SHORT])


def common_short_words(keys: Packed, zipf: NDArray[np.float64]) -> Common:
    # A character of three bytes is a syllable or more, so it counts as a letter and a half.
    lengths = np.maximum(lengths_of(keys), (np.diff(keys.offsets) + 1) // 2)
    needs = np.array([*_SHORT_WORD_NEEDS, -np.inf])[np.minimum(lengths - 1, SHORT)]
    return short_words(keys[zipf >= needs])


def fit_tiers(
    keys: Packed, zipf: NDArray[np.float64], common: Common | None, most_words: int = _MOST_TIERED
) -> Tiers:
    """The table holds only words that count in running text, so that one probe settles a token."""
    hashed = hashes(keys)
    tiers = (RARE + np.searchsorted(_TIER_STARTS, zipf, "right")).astype(np.uint32)
    if common is not None:
        short = np.flatnonzero(lengths_of(keys) <= SHORT)
        tiers[short[~np.isin(hashed[short], hashes(common.keys))]] = RARE
    most_words = min(most_words, _MOST_TIERED)
    ranked = np.flatnonzero(tiers > RARE)
    ranked = ranked[np.argsort(-zipf[ranked], kind="stable")]
    rest = int(tiers[ranked[most_words]]) if len(ranked) > most_words else RARE
    kept = ranked[:most_words]
    return Tiers(_table(hashed[kept], tiers[kept]).tobytes(), rest)


def words_in(size: int) -> int:
    """How many words a table of so many bytes can rate."""
    return int(max(size // 4 - WINDOW_SLOTS, 0) * _LOAD)


def _table(hashed: NDArray[np.uint64], tiers: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Words come commonest first, and so get the first slots of their windows."""
    windows = int(len(hashed) / _LOAD) + 1
    table = np.zeros(windows + WINDOW_SLOTS - 1, "<u4")
    homes = ((hashed >> 32) * windows >> 32).astype(np.intp)
    entries = hashed.astype(np.uint32) >> TIER_BITS << TIER_BITS | tiers
    for tier in np.unique(tiers)[::-1]:
        waiting = np.flatnonzero(tiers == tier)
        for step in range(WINDOW_SLOTS):
            slots, first = np.unique(homes[waiting] + step, return_index=True)
            free = table[slots] == 0
            table[slots[free]] = entries[waiting[first[free]]]
            waiting = np.delete(waiting, first[free])
    return table
