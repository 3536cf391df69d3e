"""The stages of Akimov's recipe."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wordclf_fast._native import kernel
from wordclf_fast.model.stages.base import BOUNDARY, require
from wordclf_fast.model.stages.language import Language

SUMS, THRESHOLD_SIZES = 3, 24
FAULTS = (
    "too long",
    "a run of vowels",
    "a run of consonants",
    "a tripled letter",
    "a stray apostrophe",
    "a rare bigram",
    "a low bigram sum",
)
_NO_LIMIT = 1 << 30


@dataclass(frozen=True)
class Shape:
    """Rules that reject a stem outright. A limit of 0 is no limit."""

    longest: int
    vowel_run: int
    consonant_run: int
    tripled_after: int
    vowels: str
    banned: str
    edge_bigrams: bool
    rare_below: int  # a byte of the log-odds table
    thresholds: bytes  # int16 [sum][size]

    def __post_init__(self) -> None:
        in_range = all(0 <= limit < 256 for limit in (*self.limits, self.rare_below))
        require(in_range and len(self.thresholds) == 2 * SUMS * THRESHOLD_SIZES, "the shape rules")

    @property
    def limits(self) -> tuple[int, ...]:
        return self.longest, self.vowel_run, self.consonant_run, self.tripled_after

    def bind(self, engine: kernel.Engine, language: Language) -> None:
        letters = (char for char in language.alphabet if char.isalpha())
        consonants = "".join(char for char in letters if char not in self.vowels)
        shares = language.transitions
        log_odds = np.frombuffer(language.log_odds, np.uint8).reshape(shares.shape)
        tables = np.stack([np.rint(255 * shares), np.rint(255 * np.sqrt(shares)), log_odds])
        if not self.edge_bigrams:
            tables[:, BOUNDARY] = tables[:, :, BOUNDARY] = 255
        engine._bind_shape(
            [limit or _NO_LIMIT for limit in self.limits],
            [
                sum(1 << symbol for symbol in language.symbols_of(characters))
                for characters in (self.vowels, consonants, self.banned)
            ],
            self.rare_below,
            [language.widen(table.astype(np.uint8).tobytes()) for table in tables],
            np.frombuffer(self.thresholds, "<i2").astype(np.int32),
        )


@dataclass(frozen=True)
class Votes:
    """A Bloom filter with one hash, each bit set by a vote of words against non-words."""

    bits: bytes

    def __post_init__(self) -> None:
        require(0 < len(self.bits) < 1 << 28, "the size of the filter")

    def bind(self, engine: kernel.Engine, language: Language) -> None:
        engine._bind_votes(self.bits)
