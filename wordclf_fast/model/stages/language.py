"""What a word list looks like: its characters, bigrams and trigrams."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import (
    BOUNDARY,
    EVEN_ODDS,
    FIRST_LETTER,
    MOST_SYMBOLS,
    OTHER,
    SCRIPTS,
    STEPS_PER_NAT,
)
from wordclf_fast._native.unicode import script_number
from wordclf_fast.model.stages import compound
from wordclf_fast.model.stages.base import Tables, aligned, require


@dataclass(frozen=True)
class Language:
    word_count: int
    junk_below: float
    log_odds: bytes  # [previous][next], against uniform noise
    alphabet: str = "'abcdefghijklmnopqrstuvwxyz"
    scripts: str = "LATIN"  # names, separated by spaces
    punctuation: str = "'"  # every character of a key that is no letter, mark or digit
    trigrams: bytes = b""  # for compounds; if empty, the bigrams stand in

    def __post_init__(self) -> None:
        count = self.symbol_count
        require(
            len(set(self.alphabet)) == len(self.alphabet) and count <= MOST_SYMBOLS, "the alphabet"
        )
        require(len(self.log_odds) == count**2, "the bigram table")
        require(len(self.trigrams) in (0, count**3), "the trigram table")
        require(abs(self.junk_below) < 1e6 and 0 < self.word_count < 1 << 40, "the language")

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

    def tables(self, language: Language) -> Tables:
        points = [ord(char) for char in self.alphabet]
        symbol_at = np.zeros(max([127, *points]) + 1, np.uint8)
        symbol_at[points] = range(FIRST_LETTER, self.symbol_count)
        own_script = np.zeros(SCRIPTS, np.uint8)
        own_script[[script_number(name) for name in self.scripts.split()]] = 1
        whole = np.concatenate(
            [np.maximum(symbol_at[:128], OTHER), np.arange(128, dtype=np.uint8)[::-1]]
        )
        in_parts = whole.copy()
        in_parts[[point for point in range(128) if not (chr(point).isalnum() or point == 39)]] = (
            BOUNDARY
        )
        alphabet = (
            whole.tobytes() + in_parts.tobytes(),
            symbol_at,
            self.symbol_count,
            self.shift,
            own_script,
            "LATIN" in self.scripts.split(),
        )
        transitions = self.transitions
        junk = (
            self.widen(self.log_odds),
            compound.KINDS,
            self.widen(bytes([EVEN_ODDS]) + self.log_odds[1:]),
            self.widen(self.trigrams or compound.piece_table(transitions, transitions)),
            1 << 2 * self.shift if self.trigrams else 0,
            self.widen(compound.keyboard_table(self.alphabet)),
            compound.acronym_table(transitions),
            compound.reuse_table(self.symbol_count),
        )
        return {"alphabet": alphabet, "punctuation": self.punctuation, "junk": junk}
