"""Fit the segmenter of a list whose script has no spaces."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import FIRST_SYLLABLE, UNRATED_DOUBT, UNRATED_LETTERS_DOUBT
from wordclf_fast.model.stages.language import Language
from wordclf_fast.model.stages.segmenter import UNSPACED_SCRIPTS, Segmenter, UnspacedWords
from wordclf_fast.training.vocabulary import Vocabulary

# Where each degree of doubt starts: the log10 of how much more often a word's characters would meet
# by chance than the word is used. data/fit_scales.py fits what each degree costs.
_DOUBT_STARTS = (-1.5, -0.5, 0, 0.4, 0.8, 1.2, 1.8)
# A wrong character is mostly a common one, but a fifth are taken to be any of 3,000 alike.
_BY_FREQUENCY, _BY_LOT = 0.8, 0.2 / 3000
_RAREST_ZIPF = 1.0  # for a word whose count is 0


def fit_segmenter(
    language: Language, keys: Vocabulary, zipf: NDArray[np.float64] | None
) -> tuple[Segmenter | None, NDArray[np.intp]]:
    """The stage, if the list needs one, and which of the keys it holds."""
    scripts = " ".join(name for name in language.scripts.split() if name in UNSPACED_SCRIPTS)
    if not scripts or not (count := len((words := UnspacedWords.among(keys[:], scripts)).rows)):
        return None, np.zeros(0, np.intp)
    if zipf is None:  # the likeliest sequence is then the one of the fewest words
        in_letters = words.points[words.starts] < FIRST_SYLLABLE
        doubts = np.where(in_letters, UNRATED_LETTERS_DOUBT, UNRATED_DOUBT)
        table = words.table(np.full(count, 9 - np.log10(count)), doubts)
    else:
        zipf = np.maximum(zipf[words.rows], _RAREST_ZIPF)
        table = words.table(zipf, _doubts(words, zipf))
    return Segmenter(scripts, table), words.rows


def _doubts(words: UnspacedWords, zipf: NDArray[np.float64]) -> NDArray[np.intp]:
    firsts = np.cumsum(words.lengths) - words.lengths
    places = np.repeat(words.starts - firsts, words.lengths)
    points = words.points[places + np.arange(len(places))]
    shares = 10**zipf / (10**zipf).sum()
    uses = np.bincount(points, np.repeat(shares, words.lengths))
    by_chance = np.log10(_BY_FREQUENCY * uses / uses.sum() + _BY_LOT).astype(np.float32)
    odds = np.add.reduceat(by_chance[points], firsts) - np.log10(shares)
    return np.asarray(np.searchsorted(_DOUBT_STARTS, odds))
