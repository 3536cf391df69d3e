"""What each ready language's list says: how common its words and their endings are."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import detector
from wordclf_fast._native.unicode import base_letter
from wordclf_fast.engine.inputs import pack
from wordclf_fast.engine.keys import run_starts
from wordclf_fast.engine.packed import Packed, concatenate, source_of
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.languages.frequencies import word_frequencies
from wordclf_fast.multilingual import twins
from wordclf_fast.multilingual.relatives import OWN_ZIPF, RELATIVES, Relative
from wordclf_fast.multilingual.table import EMPTY

LEAST_ZIPF = 3.0
"""Half of wordfreq's lists end here. Rarer words would favour the others."""

_COMMON_ZIPF = 4.0  # these words give the alphabet; rarer ones bring in foreign names' letters
_WITHOUT_ACCENTS = 1.0  # in Zipf units: take one text in ten to be typed without its accents

_SHARING_A_LIST = ("hr", "bs", "sr", twins.CYRILLIC_SERBIAN)
_OTHERS = sorted(LANGUAGES.keys() - {"en", "sh", *_SHARING_A_LIST})

READY_CODES = ("en", *_OTHERS, *_SHARING_A_LIST)
COLUMN_CODES = ("und", *READY_CODES, *RELATIVES)
"""The language of each column. A tie goes to the first."""


class Evidence(NamedTuple):
    """One language's distinct words and endings, by their hashes."""

    hashes: NDArray[np.uint64]
    zipfs: NDArray[np.float64]
    lengths: NDArray[np.uint8]
    endings: NDArray[np.uint64]
    ending_counts: NDArray[np.intp]  # how many of the words have each
    letters: list[int]  # code points


def all_evidence() -> Iterator[Evidence]:
    """That of each column after "und", one at a time."""
    neighbours = {}
    for code, found in zip(READY_CODES, ready_evidence(), strict=True):
        if any(code == relative.neighbour for relative in RELATIVES.values()):
            neighbours[code] = found
        yield found
    for relative in RELATIVES.values():
        yield _evidence_of_relative(relative, neighbours[relative.neighbour])


def _evidence_of_relative(relative: Relative, neighbour: Evidence) -> Evidence:
    """A word that is on both lists keeps the higher of its two Zipf values."""
    words = relative.own.split()
    own = evidence_of(pack(words), np.full(len(words), OWN_ZIPF))
    is_shared = ~np.isin(neighbour.hashes, _hashes_of(relative.lacking.split()))
    hashes = np.append(neighbour.hashes[is_shared], own.hashes)
    zipfs = np.append(neighbour.zipfs[is_shared], own.zipfs)
    lengths = np.append(neighbour.lengths[is_shared], own.lengths)
    order = np.argsort(hashes, kind="stable")
    starts = run_starts(hashes[order])
    return neighbour._replace(
        hashes=hashes[order[starts]],
        zipfs=np.maximum.reduceat(zipfs[order], starts),
        lengths=lengths[order[starts]],
    )


def _hashes_of(words: list[str]) -> NDArray[np.uint64]:
    hashes: NDArray[np.uint64] = detector.list_words(EMPTY, source_of(pack(words)))[0]["hash"]
    return hashes


def ready_evidence() -> Iterator[Evidence]:
    """That of each of READY_CODES."""
    for code in ("en", *_OTHERS):
        yield evidence_of(*word_frequencies(code, LEAST_ZIPF))
    words, zipfs = word_frequencies("sh", LEAST_ZIPF)
    is_cyrillic = words.data[words.offsets[:-1]] >= "а".encode()[0]
    latin, latin_zipfs = words[~is_cyrillic], zipfs[~is_cyrillic]
    shared = evidence_of(latin, latin_zipfs)
    seldom = twins.neighbours_words(dict(zip(latin.tolist(), latin_zipfs.tolist(), strict=True)))
    for code in _SHARING_A_LIST[:-1]:
        is_seldom = np.isin(shared.hashes, _hashes_of(seldom[code]))
        yield shared._replace(zipfs=shared.zipfs - twins.RARER_BY * is_seldom)
    yield evidence_of(words[is_cyrillic], zipfs[is_cyrillic])


def evidence_of(entries: Packed, zipfs: NDArray[np.float64]) -> Evidence:
    """The entries are split as running text is, so a Chinese list gives its characters."""
    common = entries[: np.count_nonzero(zipfs >= _COMMON_ZIPF)].tolist()
    letters = set("".join(common))
    rows, plain = _without_accents(common, letters)
    zipfs = np.append(zipfs, zipfs[rows] - _WITHOUT_ACCENTS)
    words, ends = detector.list_words(EMPTY, source_of(concatenate([entries, pack(plain)])))
    counts = np.repeat(10**zipfs, np.diff(ends, prepend=0)) * (words["times"] > 0)
    order = np.argsort(words["hash"])
    hashes = words["hash"][order]
    starts = run_starts(hashes)
    totals = np.add.reduceat(counts[order], starts)
    starts, totals = starts[totals > 0], totals[totals > 0]
    endings = words["ending"][order[starts]]
    return Evidence(
        hashes[starts],
        np.log10(totals),
        words["length"][order[starts]],
        *np.unique(endings[endings != 0], return_counts=True),
        letters=[point for point in map(ord, letters) if point < detector.ALPHABET_POINTS],
    )


def _without_accents(words: list[str], letters: set[str]) -> tuple[list[int], list[str]]:
    """Which of the words have accented Latin letters, and those words in ASCII."""
    bases = {ord(letter): base for letter in letters if (base := base_letter(letter))}
    rows = [row for row, word in enumerate(words) if not word.isascii()] if bases else []
    return rows, [words[row].translate(bases) for row in rows]
