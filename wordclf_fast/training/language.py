"""Describe a word list: its characters and, where a stage needs them, its bigrams."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import FIRST_LETTER, MOST_SYMBOLS
from wordclf_fast._native.unicode import punctuation_of
from wordclf_fast.engine.keys import symbols
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.model import Model
from wordclf_fast.model.stages.base import log_odds_bytes
from wordclf_fast.model.stages.junk import other_scripts
from wordclf_fast.model.stages.language import Language
from wordclf_fast.training.alphabet import alphabet_of, character_counts, scripts_of
from wordclf_fast.training.vocabulary import Vocabulary

_PSEUDOCOUNT = 0.5  # Jeffreys's prior
_ENOUGH_WORDS = 1_000_000  # to count bigrams to within the table's rounding


def fit_language(keys: Vocabulary) -> Language:
    characters = character_counts(keys.listed, keys.rows)
    alphabet = "".join(sorted(alphabet_of(characters)[: MOST_SYMBOLS - FIRST_LETTER]))
    scripts = " ".join(scripts_of(characters))
    language = Language(len(keys), alphabet, scripts, punctuation_of(characters))
    return with_bigrams(language, keys) if other_scripts(language) else language


def with_bigrams(language: Language, keys: Packed | Vocabulary) -> Language:
    """``keys`` are distinct and in the order of their hashes, so a slice is a fair sample."""
    width = language.symbol_count
    coded = symbols(Model(replace(language, scripts="")).engine(), keys[:_ENOUGH_WORDS])
    counts = np.bincount(bigrams(coded, width), minlength=width**2)
    smoothed = counts.reshape(width, width) + _PSEUDOCOUNT
    # A row with few counts leans on the overall frequencies, not on a uniform guess.
    smoothed += width * smoothed.sum(axis=0) / smoothed.sum()
    odds = smoothed / smoothed.sum(axis=1, keepdims=True) * (width - 1)
    return replace(language, log_odds=log_odds_bytes(odds).tobytes())


def bigrams(coded: Packed, width: int) -> NDArray[np.uint16]:
    """previous * width + next, for each symbol. A word's closing boundary opens the next word."""
    return np.roll(coded.data, 1).astype(np.uint16) * width + coded.data
