"""What a word list looks like: its characters and bigrams."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import (
    EVEN_ODDS,
    FIRST_LETTER,
    MOST_SYMBOLS,
    OTHER,
    STEPS_PER_NAT,
)
from wordclf_fast._native.tables import AlphabetTable
from wordclf_fast.model.stages.base import ALREADY_MAPPED, aligned, require


@dataclass(frozen=True, repr=False)
class Language:
    word_count: int
    alphabet: str = "'abcdefghijklmnopqrstuvwxyz"
    scripts: str = "LATIN"  # names, separated by spaces
    punctuation: str = "'"  # every character of a key that is no letter, mark or digit
    log_odds: bytes = b""  # [previous][next], against uniform noise; only if a stage needs them
    keeps_dots: bool = False  # how its words were normalised

    def __post_init__(self) -> None:
        count = self.symbol_count
        require(
            len(set(self.alphabet)) == len(self.alphabet) and count <= MOST_SYMBOLS, "the alphabet"
        )
        require(len(self.log_odds) in (0, count**2), "the bigram table")
        require(0 < self.word_count < 1 << 40, "the word count")

    @property
    def symbol_count(self) -> int:
        return FIRST_LETTER + len(self.alphabet)

    @property
    def shift(self) -> int:
        return 5 if self.symbol_count <= 32 else 6

    @property
    def transitions(self) -> NDArray[np.float64]:
        """P(next | previous)."""
        table = np.frombuffer(self.log_odds, np.uint8).reshape(self.symbol_count, -1)
        odds = np.exp((table.astype(float) - EVEN_ODDS) / STEPS_PER_NAT)
        shares: NDArray[np.float64] = odds / odds.sum(axis=1, keepdims=True)
        return shares

    def symbols_of(self, characters: str) -> list[int]:
        return [FIRST_LETTER + i for i, char in enumerate(self.alphabet) if char in characters]

    def widen(self, entries: bytes) -> NDArray[np.uint8]:
        """Pad square tables over the symbols to the power of two that the kernel indexes by."""
        count, width = self.symbol_count, 1 << self.shift
        squares = np.frombuffer(entries, np.uint8).reshape(-1, count, count)
        table = np.zeros((len(squares), width, width), np.uint8)
        table[:, :count, :count] = squares
        return aligned(table.tobytes())

    def kernel_table(self) -> AlphabetTable:
        points = [ord(char) for char in self.alphabet]
        symbol_at = np.zeros(max([127, *points]) + 1, np.uint8)
        symbol_at[points] = range(FIRST_LETTER, self.symbol_count)
        ascii = np.maximum(symbol_at[:128], OTHER).tobytes() + ALREADY_MAPPED
        return AlphabetTable(
            ascii=ascii, symbol_at=symbol_at, symbol_count=self.symbol_count, shift=self.shift
        )
