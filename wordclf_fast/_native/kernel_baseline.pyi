# The interface of every build of the kernel. __init__.py imports one of them.
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.sources import Buffer, Source

class Engine:
    def __contains__(self, word: object) -> bool: ...
    def run(
        self,
        kind: int,
        source: Source,
        first: int,
        end: int,
        out: NDArray[Any],
        argument: Any,
        spans: bytearray | None = None,
    ) -> bool: ...
    def collect(
        self, source: Source, as_symbols: bool
    ) -> tuple[bytearray, bytearray, bytearray]: ...
    def _bind_language(
        self,
        ascii: Buffer,
        symbol_at: Buffer,
        count: int,
        shift: int,
        own_script: Buffer,
        latin: bool,
        log_odds: Buffer,
    ) -> None: ...
    def _bind_spelling(
        self,
        kinds: Buffer,
        bigrams: Buffer,
        trigrams: Buffer,
        plane: int,
        keyboard: Buffer,
        acronym: Buffer,
        reuse: Buffer,
    ) -> None: ...
    def _bind_punctuation(self, characters: str) -> None: ...
    def _bind_bloom(self, words: Buffer, block_words: int, is_common: bool) -> None: ...
    def _bind_key(self, tries: Sequence[Any], letters: int) -> None: ...
    def _bind_scorer(self, bigrams: Buffer, weights: Buffer, bias: int, depths: Buffer) -> None: ...
    def _bind_ribbon(self, planes: Sequence[Buffer]) -> None: ...
    def _bind_shape(
        self,
        limits: Sequence[int],
        symbol_sets: Sequence[int],
        rare_below: int,
        tables: Sequence[Buffer],
        thresholds: Buffer,
    ) -> None: ...
    def _bind_votes(self, bits: Buffer) -> None: ...
    def _bind_listed(
        self, data: Buffer, offsets: Buffer, hashes: Buffer, slots: Buffer
    ) -> None: ...

def fill_bloom(
    words: Buffer, blocks: int, block_words: int, hashes: NDArray[np.uint64]
) -> None: ...
def split_lines(data: Buffer, offsets: NDArray[np.int32]) -> int: ...
def select_lines(
    data: Buffer, offsets: NDArray[np.int32], keep: NDArray[np.bool_], out: Buffer
) -> int: ...
