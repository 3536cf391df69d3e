"""From counts to tiers of commonness, and to the short words that count in running text."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.character_tally import has_at_most
from wordclf_fast._native.constants import RARE, SHORT, TIER_BITS, WINDOW_SLOTS
from wordclf_fast.engine.keys import hashes, lengths_of
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.stages.text import Tiers
from wordclf_fast.model.stages.words import Common
from wordclf_fast.training.vocabulary import Vocabulary, is_among

# Commonness is on the Zipf scale: the log10 of a word's count in 10^9 words of text.
# Where the tiers above RARE start: each is five times as common as the last.
_TIER_STARTS = (2.4, 3.1, 3.8, 4.5, 5.2)
# What a word of one, two or three letters needs. Below that, frequency lists hold most strings so
# short, and yet such words make up under 1% of a text.
_SHORT_WORD_NEEDS = (5.3, 3.9, 3.0)
_LOAD = 0.65  # of the table; about one word in a thousand then finds no slot
_MOST_TIERED = 1 << 18  # words; their table is 1.6 MB


def _is_short(keys: Packed) -> NDArray[np.bool_]:
    return has_at_most(keys.data, np.asarray(keys.offsets, np.int64), SHORT)


def short_words(keys: Packed) -> Common:
    return Common.of(keys[_is_short(keys)])


def common_short_words(keys: Packed, zipf: NDArray[np.float64]) -> Common:
    rows = np.flatnonzero(_is_short(keys))
    keys, zipf = keys[rows], zipf[rows]
    # A character of three bytes is a syllable or more, so it counts as a letter and a half.
    lengths = np.maximum(lengths_of(keys), (np.diff(keys.offsets) + 1) // 2)
    needs = np.array([*_SHORT_WORD_NEEDS, -np.inf])[np.minimum(lengths - 1, SHORT)]
    return Common.of(keys[zipf >= needs])


def fit_tiers(
    keys: Vocabulary,
    zipf: NDArray[np.float64],
    common: Common | None,
    most_words: int = _MOST_TIERED,
) -> Tiers:
    """The table holds only words that count in running text, so that one probe settles a token."""
    hashed = keys.hashes
    tiers = np.full(len(keys), RARE, np.uint32)
    rated = np.flatnonzero(zipf >= _TIER_STARTS[0])
    tiers[rated] = RARE + np.searchsorted(_TIER_STARTS, zipf[rated], "right")
    if common is not None:
        short = rated[_is_short(keys.listed)[keys.rows[rated]]]
        tiers[short[~is_among(hashed[short], hashes(common.keys))]] = RARE
    most_words = min(most_words, _MOST_TIERED)
    ranked = np.flatnonzero(tiers > RARE)
    # Commonest first, and ties in order. A stable sort of floats is several times slower.
    ranks = np.unique(-zipf[ranked], return_inverse=True)[1]
    ranked = np.sort(ranks * len(keys) + ranked) % max(len(keys), 1)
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
    claims = np.full(len(table), len(hashed))  # the first word that asked for each slot
    for tier in range(tiers.max(initial=RARE), RARE, -1):
        waiting = np.flatnonzero(tiers == tier)
        for step in range(WINDOW_SLOTS):
            slots = homes[waiting] + step
            free = table[slots] == 0
            np.minimum.at(claims, slots[free], waiting[free])
            placed = claims[slots] == waiting
            table[slots[placed]] = entries[waiting[placed]]
            waiting = waiting[~placed]
    return table
