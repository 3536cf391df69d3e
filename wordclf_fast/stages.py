"""The stages that every kind of model can have.

A stage holds its stored fields, checks them, and derives from them the tables that the kernel
reads. The kernel trusts those tables, so whatever a file can get wrong is caught here.
"""

from __future__ import annotations

import mmap
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast.keys import LONGEST_KEY, hashes
from wordclf_fast.packed import Packed, from_sizes
from wordclf_fast.unicode import SCRIPTS, script_number

# Symbols, as src/spell.pxd numbers them, and the scale of src/bigram.pxd.
BOUNDARY, OTHER, FIRST_LETTER, MOST_SYMBOLS = 0, 1, 2, 64
EVEN_ODDS, PER_NAT = 184, 16

_HUGE_PAGE = 1 << 21


def require(condition: Any, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} is invalid")


def aligned(table: bytes) -> NDArray[np.uint8]:
    """A copy that starts on a cache line and, if large, asks for huge pages to spare the TLB."""
    if len(table) < _HUGE_PAGE // 2 or not hasattr(mmap, "MADV_HUGEPAGE"):
        unit, memory = 64, np.empty(len(table) + 64, np.uint8)
    else:  # NumPy asks for huge pages from 4 MiB up
        unit, memory = _HUGE_PAGE, np.empty(len(table) + 2 * _HUGE_PAGE, np.uint8)
    start = -memory.__array_interface__["data"][0] % unit
    copy = memory[start : start + len(table)]
    copy[:] = np.frombuffer(table, np.uint8)
    return copy


@dataclass(frozen=True)
class Language:
    """What the word list looks like: its characters, and their bigram log-odds against noise."""

    word_count: int
    alphabet: str
    scripts: str  # names, separated by spaces
    punctuation: str  # every character of a key that is no letter, mark or digit
    log_odds: bytes
    junk_below: float

    def __post_init__(self) -> None:
        distinct = len(set(self.alphabet)) == len(self.alphabet)
        require(distinct and self.symbol_count <= MOST_SYMBOLS, "the alphabet")
        require(len(self.log_odds) == self.symbol_count**2, "the bigram table")
        require(abs(self.junk_below) < 1e6 and 0 < self.word_count < 1 << 40, "the language")

    @property
    def symbol_count(self) -> int:
        return FIRST_LETTER + len(self.alphabet)

    @property
    def shift(self) -> int:
        return 5 if self.symbol_count <= 32 else 6

    def pair_table(self, entries: bytes | NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Widen a square table's rows to the power of two that the kernel indexes by."""
        count = self.symbol_count
        table = np.zeros((1 << self.shift, 1 << self.shift), np.uint8)
        table[:count, :count] = np.frombuffer(entries, np.uint8).reshape(count, count)
        return aligned(table.tobytes())

    def bind(self, engine: kernel.Engine, language: Language) -> None:
        points = [ord(char) for char in self.alphabet]
        symbol_at = np.zeros(max([127, *points]) + 1, np.uint8)
        symbol_at[points] = range(FIRST_LETTER, self.symbol_count)
        ascii_map = np.maximum(symbol_at[:128], OTHER).tobytes() + bytes(range(128))
        own_script = np.zeros(SCRIPTS, np.uint8)
        own_script[[script_number(name) for name in self.scripts.split()]] = 1
        engine._bind_language(
            ascii_map,
            symbol_at,
            self.symbol_count,
            self.shift,
            own_script,
            "LATIN" in self.scripts.split(),
            self.pair_table(self.log_odds),
        )


@dataclass(frozen=True)
class Bloom:
    """A split-block Bloom filter over whole words."""

    error_rate: float  # the share of other strings that it accepts, computed from its bits
    block_words: int
    bits: bytes

    def __post_init__(self) -> None:
        require(self.block_words in (8, 16) and 0 < self.error_rate < 1, "the Bloom filter")
        require(self.bits and len(self.bits) % (4 * self.block_words) == 0, "the filter's size")

    def bind(self, engine: kernel.Engine, language: Language) -> None:
        blocks = len(self.bits) // (4 * self.block_words)
        engine._bind_bloom(aligned(self.bits), blocks, self.block_words)


@dataclass(frozen=True)
class _Keys:
    sizes: bytes
    data: bytes

    def __post_init__(self) -> None:
        sizes = np.frombuffer(self.sizes, np.uint8)
        require(sizes.sum() == len(self.data) and (sizes - 1 < LONGEST_KEY).all(), "a word set")
        self.data.decode()

    @property
    def keys(self) -> Packed:
        return from_sizes(self.data, np.frombuffer(self.sizes, np.uint8))

    @staticmethod
    def fields_of(keys: Packed) -> tuple[bytes, bytes]:
        data = keys.data[keys.offsets[0] : keys.offsets[-1]]
        return np.diff(keys.offsets).astype(np.uint8).tobytes(), data.tobytes()


@dataclass(frozen=True)
class Listed(_Keys):
    """Words that are kept exactly, beside the filter."""

    def bind(self, engine: kernel.Engine, language: Language) -> None:
        keys = self.keys
        slots = np.zeros(max(4096, 4 << len(keys).bit_length()), np.uint32)
        engine._bind_listed(keys.data, keys.offsets, hashes(keys), slots)


@dataclass(frozen=True)
class Common(_Keys):
    """The short words that count in running text."""

    def bind(self, engine: kernel.Engine, language: Language) -> None:
        pass
