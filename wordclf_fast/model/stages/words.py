"""The stages that hold whole words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from wordclf_fast._native import kernel
from wordclf_fast._native.constants import LONGEST_KEY
from wordclf_fast._native.tables import BloomTable, WordSetTable
from wordclf_fast._native.unicode import punctuation_of
from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.keys import distinct, hashes
from wordclf_fast.engine.packed import Packed, concatenate, from_sizes
from wordclf_fast.model.stages.base import aligned, aligned_zeros, require

_Self = TypeVar("_Self", bound="_Keys")


@dataclass(frozen=True, repr=False)
class Bloom:
    """A split-block Bloom filter."""

    error_rate: float  # the share of other strings that it accepts, computed from its bits
    block_words: int
    bits: bytes

    def __post_init__(self) -> None:
        require(self.block_words in (8, 16) and 0 < self.error_rate < 1, "the Bloom filter")
        require(self.bits and len(self.bits) % (4 * self.block_words) == 0, "the filter's size")

    def kernel_table(self) -> BloomTable:
        return BloomTable(bits=aligned(self.bits), block_words=self.block_words)


class Joined(Bloom):
    """A second filter, for another language's words: a full filter cannot be made larger."""


class Members(Bloom):
    """The forms that join in compounds. src/documents/words/compounds.pxd reads the filter."""


class Quoted(Bloom):
    """Listed words that are mostly another language's, and so do not count in running text."""


@dataclass(frozen=True, repr=False)
class _Keys:
    sizes: bytes
    data: bytes

    def __post_init__(self) -> None:
        sizes = np.frombuffer(self.sizes, np.uint8)
        require(sizes.sum() == len(self.data) and (sizes - 1 < LONGEST_KEY).all(), "a word set")
        self.data.decode()

    @classmethod
    def of(cls: type[_Self], keys: Packed) -> _Self:
        keys, _ = distinct(keys)
        return cls(np.diff(keys.offsets).astype(np.uint8).tobytes(), keys.data.tobytes())

    @property
    def keys(self) -> Packed:
        return from_sizes(self.data, np.frombuffer(self.sizes, np.uint8))


class _ExactSet(_Keys):
    def kernel_table(self) -> WordSetTable:
        keys = self.keys
        # So few slots are in use that a lookup's first branch is nearly always predicted right.
        slots = np.zeros(max(1 << 14, 4 << len(keys).bit_length()), np.uint32)
        return WordSetTable(data=keys.data, offsets=keys.offsets, hashes=hashes(keys), slots=slots)

    @classmethod
    def edited(cls: type[_Self], old: _Self | None, keys: Packed, add: bool) -> _Self | None:
        """The set with these keys added or removed; None if that leaves it empty."""
        kept = old.keys if old else keys[:0]
        kept = concatenate([kept, keys]) if add else kept[~np.isin(hashes(kept), hashes(keys))]
        return cls.of(kept) if len(kept) else None


class Listed(_ExactSet):
    """Words that are accepted, whatever the filter says."""

    @property
    def punctuation(self) -> str:
        return punctuation_of(self.data.decode())


class Denied(_ExactSet):
    """Strings that are junk, whatever the filter and the score say."""


class Mash(_ExactSet):
    """Keyboard mash that the filter accepts. As a whole field, it is junk if its score says so."""


class Common(_Keys):
    """The short words that count in running text."""

    def kernel_table(self) -> BloomTable:
        return small_filter(self.keys)


def small_filter(keys: Words) -> BloomTable:
    hashed = hashes(keys)
    blocks = len(hashed) // 2 + 1  # two keys a block: under one false match in a million
    words = aligned_zeros(32 * blocks)
    kernel.fill_bloom(words, blocks, 8, hashed)
    return BloomTable(bits=words, block_words=8)
