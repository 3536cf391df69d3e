"""Allow for what a list lacks, so that ``quality`` means the same under every model.

A list that stops at words of once in a million leaves a tenth of a Hungarian page unknown. Such a
list gets the stage that tells an unlisted form from a misreading, and every list with counts gets
a scale that takes away the errors still found in clean text.
"""

from __future__ import annotations

import json
import os
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import SEQUENCE_SHIFT, SPREADING_FACTOR
from wordclf_fast.engine.keys import code_points, lengths_of
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.stages import quality
from wordclf_fast.model.stages.quality import Scale
from wordclf_fast.model.stages.text import Sequences
from wordclf_fast.training.vocabulary import Vocabulary

FITTED = os.path.join(os.path.dirname(quality.FITTED), "scales.json")
"""Written by data/fit_scales.py."""

# Lists of wordfreq that go down to Zipf 1 have under 0.01, and those that stop at 3 over 0.02.
_SHORT_LIST_TAIL = 0.015
# Fewer words, or counts that differ less, say nothing of how many words are missing.
_FEWEST_WORDS, _LEAST_SPREAD = 1000, 2.0  # the spread is of Zipf values
_COMMONEST = 100_000  # so many words hold the sequences of their language
_BITS_A_SEQUENCE = 4  # most come several times, so about one bit in fifteen is set


class Coverage(NamedTuple):
    """What a list's counts tell of the text that they came from."""

    tail: float
    """By Zipf's law, the missing words' share of text grows with this: the share that the listed
    ones would have if each were as rare as the rarest."""
    letters: float
    """The share of characters that are letters, and not spaces or vowel signs."""


def tail_of(zipf: NDArray[np.float64]) -> float | None:
    """None if the counts cannot tell. Words with a count of 0 lengthen the list past its counts."""
    counted = zipf[np.isfinite(zipf)]
    if len(counted) < _FEWEST_WORDS or np.ptp(counted) < _LEAST_SPREAD:
        return None
    share = len(counted) * 10 ** counted.min() / np.exp(np.log(10) * counted).sum()
    return float(share * len(counted) / len(zipf))


def coverage_of(keys: Packed | Vocabulary, zipf: NDArray[np.float64]) -> Coverage | None:
    if (tail := tail_of(zipf)) is None:
        return None
    rows = _commonest(zipf, _FEWEST_WORDS)
    words = keys[rows].tolist()
    letters = np.dot([sum(map(str.isalpha, word)) for word in words], 10 ** zipf[rows])
    return Coverage(tail, letters / np.dot([len(word) + 1 for word in words], 10 ** zipf[rows]))


def is_short(zipf: NDArray[np.float64]) -> bool:
    return (tail_of(zipf) or 0) >= _SHORT_LIST_TAIL


def fit_sequences(keys: Packed | Vocabulary, zipf: NDArray[np.float64]) -> Sequences:
    words = keys[_commonest(zipf, _COMMONEST)]
    # Three zeros after each word: its end, and with the others the start of the next.
    ends = np.repeat(np.cumsum(lengths_of(words)), 3)
    points = np.insert(code_points(words).astype(np.uint16), ends, 0).astype(np.uint64)
    sequences = points.copy()
    for back in range(1, 4):
        sequences[back:] |= points[:-back] << SEQUENCE_SHIFT * back
    bits = np.zeros(8 * (len(points) * _BITS_A_SEQUENCE // 8), bool)
    bits[(sequences * np.uint64(SPREADING_FACTOR) >> 32) * len(bits) >> 32] = True
    return Sequences(np.packbits(bits, bitorder="little").tobytes())


def estimate_scale(coverage: Coverage, segmented: bool) -> Scale:
    """From lines that were fitted to the ready languages, whole and cut short."""
    line = fitted()["segmented" if segmented else "spaced"]
    tail = min(coverage.tail, line["longest_tail"])
    slope = np.polyval(line["slope"], tail) * (1 if segmented else coverage.letters)
    return scale_of(float(np.polyval(line["clean"], tail)), float(slope))


def ready_scale(codes: tuple[str, ...]) -> Scale:
    """As measured for each language. A join takes their mean."""
    clean, slope = np.mean([fitted()["ready"][code] for code in codes], axis=0).tolist()
    return scale_of(clean, slope)


def scale_of(clean: float, slope: float) -> Scale:
    """The scale that puts a model level with `en`.

    Unscaled, it finds ``clean`` errors a character in clean text, and ``slope`` more for each share
    of the letters that is wrong.
    """
    english_clean, english_slope = fitted()["ready"]["en"]
    gain = english_slope / slope
    return Scale(round(gain, 3), round(gain * clean - english_clean, 5))


@cache
def fitted() -> Any:
    with open(FITTED, "rb") as file:
        return json.load(file)


def _commonest(zipf: NDArray[np.float64], most: int) -> NDArray[np.intp]:
    """Ties go by the order of the keys, so that a list always gives the same model."""
    counted = np.flatnonzero(np.isfinite(zipf))
    if len(counted) <= most:
        return counted
    least = np.partition(zipf, -most)[-most]
    return np.concatenate([np.flatnonzero(zipf > least), np.flatnonzero(zipf == least)])[:most]
