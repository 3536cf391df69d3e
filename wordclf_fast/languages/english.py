"""Find the English that another language's list holds only because its texts quote English."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.numbering import Numbering
from wordclf_fast.engine.keys import hashes
from wordclf_fast.engine.packed import Packed
from wordclf_fast.languages.frequencies import word_frequencies

# Common in English, and rare or absent in every other ready language.
_MARKERS = "the and that with this you from they which would their what about there been"
# A word of the language's own comes at least so many times as often as quoted English explains.
# Titles and slogans hold some words a few times as often as English prose does.
_OWN_WORD_EXCESS = 4
_LEAST_ENGLISH_ZIPF = 3.0  # quotations of a rarer word do not reach the end of any list


def quoted_english(words: Packed, zipf: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which words are mostly quoted. The markers tell how much of the list's text is English."""
    english, english_zipf = _english()
    hashed = hashes(words)
    places = english.find(hashed)
    rows = np.flatnonzero(places >= 0)
    in_english = english_zipf[places[rows]]
    markers = np.isin(hashed[rows], hashes(_MARKERS.split()))
    quoted = np.zeros(len(words), bool)
    if markers.any():
        share = (10 ** zipf[rows][markers]).sum() / (10 ** in_english[markers]).sum()
        quoted[rows] = zipf[rows] < in_english + np.log10(_OWN_WORD_EXCESS * share)
    return quoted


@cache
def _english() -> tuple[Numbering, NDArray[np.float64]]:
    """Numbers for the hashes of the commoner English words, and the Zipf value for each number."""
    words, zipf = word_frequencies("en", _LEAST_ENGLISH_ZIPF)
    english = Numbering(len(words))
    _, rows = np.unique(english.add(hashes(words)), return_index=True)
    return english, zipf[rows]
