"""What each ready language's list says: how common its words and their endings are."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import detector
from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.packed import Packed, source_of
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.languages.frequencies import word_frequencies
from wordclf_fast.multilingual import twins
from wordclf_fast.multilingual.table import EMPTY, run_starts

LEAST_ZIPF = 3.0
"""Half of wordfreq's lists end here. Rarer words would favour the others."""

_ALPHABET_ZIPF = 4.0  # rarer words bring in the letters of foreign names

_SHARING_A_LIST = ("hr", "bs", "sr", twins.CYRILLIC_SERBIAN)
_OTHERS = sorted(LANGUAGES.keys() - {"en", "sh", *_SHARING_A_LIST})

COLUMN_CODES = ("und", "en", *_OTHERS, *_SHARING_A_LIST)
"""The language of each column. A tie goes to the first."""


class Evidence(NamedTuple):
    """One language's distinct words and endings, by their hashes."""

    hashes: NDArray[np.uint64]
    zipfs: NDArray[np.float64]
    lengths: NDArray[np.uint8]
    endings: NDArray[np.uint64]
    ending_counts: NDArray[np.intp]  # how many of the words have each
    letters: NDArray[np.intp]  # code points


def all_evidence() -> Iterator[Evidence]:
    """That of each column after "und", one at a time."""
    for code in ("en", *_OTHERS):
        yield evidence_of(*word_frequencies(code, LEAST_ZIPF))
    words, zipfs = word_frequencies("sh", LEAST_ZIPF)
    is_cyrillic = words.data[words.offsets[:-1]] >= "а".encode()[0]
    latin, latin_zipfs = words[~is_cyrillic], zipfs[~is_cyrillic]
    shared = evidence_of(latin, latin_zipfs)
    seldom = twins.neighbours_words(dict(zip(latin.tolist(), latin_zipfs.tolist(), strict=True)))
    for code in _SHARING_A_LIST[:-1]:
        hashes = detector.list_words(EMPTY, source_of(pack(seldom[code])))[0]["hash"]
        yield shared._replace(zipfs=shared.zipfs - twins.RARER_BY * np.isin(shared.hashes, hashes))
    yield evidence_of(words[is_cyrillic], zipfs[is_cyrillic])


def evidence_of(entries: Packed, zipfs: NDArray[np.float64]) -> Evidence:
    """The entries are split as running text is, so a Chinese list gives its characters."""
    words, ends = detector.list_words(EMPTY, source_of(entries))
    counts = np.repeat(10**zipfs, np.diff(ends, prepend=0)) * (words["times"] > 0)
    order = np.argsort(words["hash"])
    hashes = words["hash"][order]
    starts = run_starts(hashes)
    totals = np.add.reduceat(counts[order], starts)
    starts, totals = starts[totals > 0], totals[totals > 0]
    endings = words["ending"][order[starts]]
    common = entries[: np.count_nonzero(zipfs >= _ALPHABET_ZIPF)]
    text = str(common.data[: common.offsets[-1]].data, "utf-8")
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    return Evidence(
        hashes[starts],
        np.log10(totals),
        words["length"][order[starts]],
        *np.unique(endings[endings != 0], return_counts=True),
        letters=np.flatnonzero(np.bincount(points)[: detector.ALPHABET_POINTS]),
    )
