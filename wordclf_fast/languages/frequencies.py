"""The words of wordfreq's lists that are worth keeping, and how common each is."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed, concatenate
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.languages.wordfreq_files import Band, read_list

LEAST_ZIPF = {1: 3.0, 2: 3.0, 3: 3.0, 4: 2.5, 5: 1.5, 6: 1.25}
"""By length. A rare short entry is mostly debris, and a rare long one mostly a word.

bench/studies/languages.py fits these. They stop at 3, above which wordfreq vouches for a word in
every language; in running text, a short word has a higher bar to clear anyway.
"""

_LEAST_ZIPF_OF_SEGMENTS = {1: 3.0}  # two Chinese characters say as much as six letters
_COMMON_ZIPF = 3.0


def word_frequencies(code: str, down_to: float = 0.0) -> tuple[Packed, NDArray[np.float64]]:
    """A ready language's words in each of their spellings, commonest first, and their Zipf values.

    The list is read no further than the Zipf value ``down_to``, and nothing of it is kept.
    """
    zipfs, bands = [], []
    for zipf, words in _read_bands(code):
        if zipf < down_to:
            break
        for respell in LANGUAGES[code].spellings:
            words += respell(words)
        zipfs.append(zipf)
        bands.append(pack(words))
    return concatenate(bands), np.repeat(zipfs, [len(band) for band in bands])


def _read_bands(code: str) -> Iterator[Band]:
    """A language's words, commonest first, without numbers, symbols and other scripts."""
    language = LANGUAGES[code]
    least_zipf = _LEAST_ZIPF_OF_SEGMENTS if language.segmented else LEAST_ZIPF
    letter = f"[{language.letters}]"
    plain = f"{letter}+(?:['\u200c\u200d{language.punctuation}]{letter}+)*"
    common = f"[1-9]?{plain}[1-9]?"  # 2e and mp3; longer numbers are zeroed
    for zipf, entries in read_list(language.shared_list or code):
        shortest = max((size + 1 for size, least in least_zipf.items() if zipf < least), default=1)
        pattern = f"(?m)^(?=.{{{shortest}}}){common if zipf >= _COMMON_ZIPF else plain}$"
        if words := re.findall(pattern, "\n".join(entries)):
            yield Band(zipf, words)
