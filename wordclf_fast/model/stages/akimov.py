"""The stages of Akimov's recipe."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wordclf_fast._native import constants
from wordclf_fast._native.constants import BOUNDARY, SUMS, THRESHOLD_SIZES
from wordclf_fast._native.tables import StemRulesTable
from wordclf_fast.model.stages.base import require
from wordclf_fast.model.stages.language import Language

FAULTS = {
    constants.TOO_LONG: "too long",
    constants.VOWEL_RUN: "a run of vowels",
    constants.CONSONANT_RUN: "a run of consonants",
    constants.TRIPLED: "a tripled letter",
    constants.STRAY_APOSTROPHE: "a stray apostrophe",
    constants.RARE_BIGRAM: "a rare bigram",
    constants.LOW_SUM: "a low bigram sum",
}
_NO_LIMIT = 1 << 30


@dataclass(frozen=True, repr=False)
class StemRules:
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
        limits = self.longest, self.vowel_run, self.consonant_run, self.tripled_after
        in_range = all(0 <= limit < 256 for limit in (*limits, self.rare_below))
        require(in_range and len(self.thresholds) == 2 * SUMS * THRESHOLD_SIZES, "the stem rules")

    def kernel_table(self, language: Language) -> StemRulesTable:
        letters = (char for char in language.alphabet if char.isalpha())
        consonants = "".join(char for char in letters if char not in self.vowels)
        shares = language.transitions
        log_odds = np.frombuffer(language.log_odds, np.uint8).reshape(shares.shape)
        tables = np.stack([np.rint(255 * shares), np.rint(255 * np.sqrt(shares)), log_odds])
        if not self.edge_bigrams:
            tables[:, BOUNDARY] = tables[:, :, BOUNDARY] = 255

        def as_bits(characters: str) -> int:
            return sum(1 << symbol for symbol in language.symbols_of(characters))

        return StemRulesTable(
            longest=self.longest or _NO_LIMIT,
            vowel_run=self.vowel_run or _NO_LIMIT,
            consonant_run=self.consonant_run or _NO_LIMIT,
            tripled_after=self.tripled_after or _NO_LIMIT,
            vowels=as_bits(self.vowels),
            consonants=as_bits(consonants),
            banned=as_bits(self.banned),
            rare_below=self.rare_below,
            bigrams=[language.widen(table.astype(np.uint8).tobytes()) for table in tables],
            thresholds=np.frombuffer(self.thresholds, "<i2").astype(np.int32),
        )


@dataclass(frozen=True, repr=False)
class Votes:
    """A Bloom filter with one hash, each bit set by a vote of words against non-words."""

    bits: bytes

    def __post_init__(self) -> None:
        require(0 < len(self.bits) < 1 << 28, "the size of the filter")
