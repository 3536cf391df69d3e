"""Fit the bigram model of a word list, and the threshold under which a string is junk."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import BOUNDARY, FIRST_LETTER, MOST_SYMBOLS
from wordclf_fast._native.unicode import punctuation_of
from wordclf_fast.classifier import Classifier
from wordclf_fast.engine.keys import symbols
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.base import log_odds_bytes
from wordclf_fast.model.stages.compound import piece_table
from wordclf_fast.model.stages.language import Language
from wordclf_fast.training.alphabet import alphabet_of, character_counts, scripts_of

_JUNK_SHARE = 0.005
_FOLDS = 4
_PSEUDOCOUNT = 0.5
_TRIGRAM_PRIOR = 20


def fit_language(keys: Packed) -> Language:
    """``keys`` are distinct and in the order of their hashes, so a slice is a fair sample."""
    characters = character_counts(keys)
    alphabet = "".join(sorted(alphabet_of(characters)[: MOST_SYMBOLS - FIRST_LETTER]))
    width = FIRST_LETTER + len(alphabet)
    scripts = " ".join(scripts_of(characters))
    punctuation = punctuation_of(characters)
    blank = Language(len(keys), 0.0, bytes(width**2), alphabet, scripts, punctuation)

    engine = Model(blank).engine()
    bounds = np.linspace(0, len(keys), _FOLDS + 1).astype(int)
    folds = [keys[bounds[i] : bounds[i + 1]] for i in range(_FOLDS)]
    counts = [
        np.bincount(bigrams(symbols(engine, fold), width), minlength=width**2) for fold in folds
    ]
    total = np.sum(counts, axis=0)
    held_out = [
        Classifier(Model(replace(blank, log_odds=_log_odds(total - own, width)))).plausibility(fold)
        for fold, own in zip(folds, counts, strict=True)
    ]
    threshold = np.quantile(np.concatenate(held_out), _JUNK_SHARE, method="lower")
    return replace(blank, log_odds=_log_odds(total, width), junk_below=float(threshold))


def with_trigrams(language: Language, keys: Packed) -> Language:
    coded, width = symbols(Model(language).engine(), keys), language.symbol_count
    pairs = bigrams(coded, width)
    oldest = np.roll(coded.data, 2).astype(np.int32)
    oldest[pairs < width] = BOUNDARY  # at a word's start, it is the last word's
    counts = np.bincount(oldest * width**2 + pairs, minlength=width**3).reshape((width,) * 3)
    smoothed = counts + _TRIGRAM_PRIOR * language.transitions
    given_two = smoothed / smoothed.sum(axis=2, keepdims=True)
    return replace(language, trigrams=piece_table(given_two, language.transitions))


def bigrams(coded: Packed, width: int) -> NDArray[np.uint16]:
    """previous * width + next, for each symbol. A word's closing boundary opens the next word."""
    return np.roll(coded.data, 1).astype(np.uint16) * width + coded.data


def _log_odds(counts: NDArray[Any], width: int) -> bytes:
    smoothed = counts.reshape(width, width) + _PSEUDOCOUNT
    # A row with few counts leans on the overall frequencies, not on a uniform guess.
    smoothed += width * smoothed.sum(axis=0) / smoothed.sum()
    odds = smoothed / smoothed.sum(axis=1, keepdims=True) * (width - 1)
    return log_odds_bytes(odds).tobytes()
