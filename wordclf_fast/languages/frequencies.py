"""The words of wordfreq's lists that are worth keeping, and how common each is."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.wordfreq_lists import character_classes
from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed, concatenate
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.languages.spellings import Respelling
from wordclf_fast.languages.wordfreq_files import ZIPF_OF_BAND, read_list

LEAST_ZIPF = {1: 3.0, 2: 3.0, 3: 3.0, 4: 2.5, 5: 1.5, 6: 1.25}
"""By length. A rare short entry is mostly debris, and a rare long one mostly a word.

bench/studies/languages.py fits these. They stop at 3, above which wordfreq vouches for a word in
every language; in running text, a short word has a higher bar to clear anyway.
"""

_LEAST_ZIPF_OF_SEGMENTS = {1: 3.0}  # two Chinese characters say as much as six letters
_LEAST_ZIPF_WITH_DIGIT = 3.0  # as in 2e and mp3; wordfreq turns longer numbers into zeros
_INNER_PUNCTUATION = "'\u200c\u200d"  # in every language: an apostrophe, and the two joiners


def word_frequencies(code: str, down_to: float = 0.0) -> tuple[Packed, NDArray[np.float64]]:
    """A ready language's words in each of their spellings, commonest first, and their Zipf values.

    Numbers, symbols and other scripts are left out. The list is read no further than the Zipf value
    ``down_to``, and nothing of it is kept.
    """
    language = LANGUAGES[code]
    zipfs = ZIPF_OF_BAND[down_to <= ZIPF_OF_BAND]
    shortest = np.ones(len(zipfs), np.uint8)
    for size, least in (_LEAST_ZIPF_OF_SEGMENTS if language.segmented else LEAST_ZIPF).items():
        shortest[zipfs < least] = size + 1
    ranges = re.findall("(.)(?:-(.))?", language.letters)
    classes = character_classes(ranges, _INNER_PUNCTUATION + language.punctuation)
    with_digits = int((zipfs >= _LEAST_ZIPF_WITH_DIGIT).sum())
    words, bands = read_list(language.shared_list or code, classes, shortest, with_digits)
    if language.spellings:
        words, bands = _respelled(words, bands, language.spellings)
    return words, zipfs[bands]


def _respelled(
    words: Packed, bands: NDArray[np.int32], spellings: tuple[Respelling, ...]
) -> tuple[Packed, NDArray[np.int32]]:
    """Each band's other spellings follow its words."""
    numbers, starts = np.unique(bands, return_index=True)
    grown = []
    for start, end in pairwise([*starts, len(words)]):
        listed, others = words[start:end].tolist(), list[str]()
        for respell in spellings:
            others += respell(listed + others)
        grown.append(concatenate([words[start:end], pack(others)]))
    return concatenate([words[:0], *grown]), np.repeat(numbers, [len(band) for band in grown])
