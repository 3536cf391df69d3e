"""P(word | times seen, size, the model's evidence), estimated from a stream with no labels.

Two things reveal what share of the strings with a given count are words.

1. The model's evidence is a noisy label, whose likelihood ratios are known.
2. Non-words that repeat also look like words, so (1) overrates them. But where words are drawn
   about evenly, their counts gather in a Poisson band, and few can lie far below it. The band is
   used only while the stream shows one; natural text, which follows Zipf's law, does not.

Within such a band, a word's count says nothing of its evidence or size. So the number of words in
each cell follows from the totals, and the rest of the cell is non-words, whatever they look like.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.counts import COUNTS

Floats = NDArray[np.float64]

# A bin for each small count, then eight for each doubling. The last count means "or more".
_STARTS = np.unique(np.rint(np.minimum(2 ** np.arange(-2, 12.1, 0.125), COUNTS - 1)).astype(int))
_WIDTHS = np.diff(_STARTS, append=1 << 62)
BINS = len(_STARTS)
BIN_OF_COUNT = (np.searchsorted(_STARTS, np.arange(COUNTS), "right") - 1).astype(np.uint8)

CLASS_OF_SIZE = np.searchsorted([4, 6, 8, 10, 12, 18], np.arange(256)).astype(np.uint8)
SIZE_CLASSES = int(CLASS_OF_SIZE[-1]) + 1

_PRIOR_STRINGS = 10  # imagined words, and non-words, in each bin: a sparse bin stays near even odds
_LEAST_OVERLAP = 0.75  # the share of the words that must fit a Poisson band for it to be used
_BAND_SLACK = 1.5  # a band is only near Poisson, so its tail may hold this much more
# The share of the expected words that may exceed the strings seen in their cells. Past that, the
# stream's words are unlike the model's list.
_MOST_MISFIT = 0.06
_PRIOR_CASES = 20  # a cell with fewer strings leans mostly on its bin


def _bands() -> tuple[Floats, Floats]:
    means = 2 ** np.append(np.arange(-8, 3, 1 / 8), np.arange(3, 11.5, 1 / 32))
    counts = np.arange(COUNTS)
    log_factorials = np.cumsum(np.log(np.maximum(counts, 1)))
    shares = np.exp(counts * np.log(means)[:, None] - means[:, None] - log_factorials)
    return means, np.add.reduceat(shares, _STARTS, axis=1)


_MEANS, _BANDS = _bands()


def word_chances(seen: Floats, ratios: Floats, code_shares: Floats) -> Floats:
    """``seen`` counts recent strings by [count bin][size class][evidence code].

    For each code, ``ratios`` is its likelihood ratio and ``code_shares`` its share of the words.
    """
    by_code = seen.sum(axis=1)
    totals = by_code.sum(axis=1)
    # A string passes through a wide bin many times, but must count only once.
    shares = _word_shares(by_code / _WIDTHS[:, None], ratios)
    words = shares * totals
    overlaps = np.minimum(_BANDS * words.sum(), words).sum(axis=1)
    best = overlaps.argmax()
    in_band = overlaps[best] > _LEAST_OVERLAP * words.sum()
    if in_band:
        most = (_BAND_SLACK * _BANDS[best] * overlaps[best] + 1) / (totals + 1)
        shares = np.where(_MEANS[best] > _STARTS, np.minimum(shares, most), shares)
    odds = (shares / (1 - shares))[:, None] * ratios
    chances = odds / (1 + odds)

    words = (chances * by_code).sum(axis=1, keepdims=True) * code_shares
    misfit = np.maximum(words - by_code, 0).sum()  # the stream's words may not be like the list's
    if not in_band or misfit > _MOST_MISFIT * words.sum():
        return np.broadcast_to(chances[:, None], seen.shape)
    chances = _blend(words, by_code, chances)[:, None]
    sizes = (chances * seen).sum(axis=0) + 1e-9
    by_size = _blend(words[:, None] * sizes / sizes.sum(axis=0), seen, chances)
    # Above the band lie the words that are listed twice, which are mostly short.
    not_above = _MEANS[best] + 1.5 * _MEANS[best] ** 0.5 + 1 >= _STARTS
    return np.where(not_above[:, None, None], by_size, chances)


def _blend(words: Floats, cases: Floats, guess: Floats) -> Floats:
    """words / cases, leaning on a guess where there are few cases."""
    return np.minimum((words + _PRIOR_CASES * guess) / (cases + _PRIOR_CASES), 1)


def _word_shares(strings: Floats, ratios: Floats) -> Floats:
    """Each bin's likeliest share of words, by bisection on its log-odds."""
    log_odds, step = np.zeros(len(strings)), 4.0
    for _ in range(10):
        shares = 1 / (1 + np.exp(-log_odds))
        slopes = (strings * (ratios - 1) / (1 + shares[:, None] * (ratios - 1))).sum(axis=1)
        log_odds += step * np.sign(
            np.round(slopes + _PRIOR_STRINGS * (1 / shares - 1 / (1 - shares)), 6)
        )
        step /= 2
    likeliest: Floats = 1 / (1 + np.exp(-log_odds))
    return likeliest
