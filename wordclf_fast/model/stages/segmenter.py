"""The words by which text without spaces is cut. src/documents/words/segmenter.pxd reads them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants as c
from wordclf_fast._native.tables import SegmenterTable
from wordclf_fast._native.unicode import is_letter, is_mark, script_name, script_number
from wordclf_fast.engine.keys import code_points, lengths_of, run_starts
from wordclf_fast.engine.packed import Packed
from wordclf_fast.model.stages.base import require

UNSPACED_SCRIPTS = ("CJK", "HANGUL", "HIRAGANA", "KATAKANA", "KHMER", "LAO", "MYANMAR", "THAI")
"""Korean has spaces, but joins a word to its particles and endings, as no list could."""

_LOAD = 0.6  # of the table; about one entry in a million then lies past its window, and is lost
_ADDED_ZIPF = 8  # so that a user's word beats any words that it could be cut into


class UnspacedWords(NamedTuple):
    """Those of some keys that a segmenter can hold."""

    rows: NDArray[np.intp]  # among the keys
    points: NDArray[np.uint32]  # of all the keys
    starts: NDArray[np.int64]  # in `points`
    lengths: NDArray[np.int64]

    @classmethod
    def among(cls, keys: Packed, scripts: str) -> UnspacedWords:
        """The keys that start with a letter of the scripts, and go on in those and in marks."""
        points, lengths = code_points(keys), lengths_of(keys)
        starts = np.cumsum(lengths) - lengths
        seen = np.bincount(points)
        opens, continues = np.zeros((2, len(seen)), bool)
        for point in np.flatnonzero(seen).tolist():
            opens[point] = is_letter(chr(point)) and script_name(chr(point)) in scripts.split()
            continues[point] = opens[point] or is_mark(chr(point))
        fits = opens[points[starts]] & np.logical_and.reduceat(continues[points], starts)
        rows = np.flatnonzero(fits & (lengths <= c.LONGEST_SEGMENT))
        return cls(rows, points, starts[rows], lengths[rows])

    def table(self, zipf: NDArray[np.float64], doubts: NDArray[np.intp]) -> bytes:
        """An entry for each word and for each of its prefixes."""
        commonness = np.rint(zipf * c.COMMONNESS_STEPS).clip(1, 63).astype(np.uint16)
        payloads = commonness << c.COMMONNESS_AT | doubts.astype(np.uint16) << c.DOUBT_AT
        hashed: NDArray[np.uint64] = np.zeros(len(self.rows), np.uint64)
        starts, lengths = self.starts, self.lengths
        all_hashes, all_payloads = [], []
        for length in range(1, c.LONGEST_SEGMENT + 1):
            hashed = (hashed + self.points[starts + length - 1]) * np.uint64(c.SPREADING_FACTOR)
            hashed ^= hashed >> 32
            longer = lengths > length
            prefixes = _sorted_once(hashed[longer])
            all_hashes += [hashed[~longer], prefixes]
            all_payloads += [payloads[~longer], np.full(len(prefixes), c.IS_PREFIX, np.uint16)]
            hashed, payloads = hashed[longer], payloads[longer]
            starts, lengths = starts[longer], lengths[longer]
        return _tagged_table(np.concatenate(all_hashes), np.concatenate(all_payloads))


@dataclass(frozen=True, repr=False)
class Segmenter:
    scripts: str  # those that are cut, separated by spaces
    table: bytes

    def __post_init__(self) -> None:
        require(set(self.scripts.split()) <= set(UNSPACED_SCRIPTS), "a script to cut")
        size = len(self.table)
        require(size % 4 == 0 and size >= 4 * c.WINDOW_SLOTS, "the segmenter's size")

    def kernel_table(self, added: Packed | None) -> SegmenterTable:
        """``added`` are the user's own words, listed or denied, which are to be cut out too."""
        scripts = np.zeros(c.SCRIPTS, np.uint8)
        scripts[[script_number(name) for name in self.scripts.split()]] = True
        table = None
        if added and (count := len((words := UnspacedWords.among(added, self.scripts)).rows)):
            table = words.table(np.full(count, _ADDED_ZIPF, float), np.zeros(count, np.intp))
        singles = np.zeros(c.SINGLE_POINTS, np.uint16)
        return SegmenterTable(scripts=scripts, words=self.table, added=table, singles=singles)


def _sorted_once(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def _tagged_table(hashed: NDArray[np.uint64], payloads: NDArray[np.uint16]) -> bytes:
    """In the order of their hashes, entries take the first free slots of their windows."""
    order = np.argsort(hashed)
    firsts = run_starts(hashed := hashed[order])
    hashed, payloads = hashed[firsts], np.bitwise_or.reduceat(payloads[order], firsts)
    windows, ranks = int(len(hashed) / _LOAD) + 1, np.arange(len(hashed))
    homes = ((hashed >> 32) * windows >> 32).astype(np.intp)
    slots = np.maximum.accumulate(homes - ranks) + ranks
    fits = slots < homes + c.WINDOW_SLOTS
    table = np.zeros(windows + c.WINDOW_SLOTS - 1, "<u4")
    tags = hashed.astype(np.uint32) >> c.PAYLOAD_BITS << c.PAYLOAD_BITS
    table[slots[fits]] = (tags | payloads)[fits]
    return table.tobytes()
