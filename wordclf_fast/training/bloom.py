"""Size and fill a split-block Bloom filter."""

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast.model.stages.words import Bloom

LOWEST_ERROR_RATE = 1e-8  # only 32 bits of a hash tell the keys of one block apart
_MARGIN = 0.75  # so that a rate measured on a finite sample also stays within the promise


def fit_bloom(hashes: NDArray[np.uint64], error_rate: float) -> Bloom:
    target = _MARGIN * error_rate
    narrow, wide = _keys_per_block(8, target), _keys_per_block(16, target)
    # A block of 16 words is slower to probe, so it must save a fifth of the size.
    block_words, load = (16, wide) if 16 / wide < 0.8 * 8 / narrow else (8, narrow)
    blocks = int(len(hashes) / load) + 1
    while True:
        words = np.zeros((blocks, block_words), np.uint32)
        kernel.fill_bloom(words, blocks, block_words, hashes)
        rate = float((np.bitwise_count(words) / 32).prod(axis=1).mean())
        rate += len(hashes) / blocks / 2**32
        if rate <= target:
            return Bloom(float(f"{rate:.3g}"), block_words, words.tobytes())
        blocks += blocks // 200 + 1


def _keys_per_block(block_words: int, rate: float) -> float:
    """The largest mean load whose Poisson-filled blocks accept at most ``rate`` of non-words."""
    keys = np.arange(1, 600)
    accepted = (1 - (31 / 32) ** keys) ** block_words
    log_factorials = np.cumsum(np.log(keys))
    low, high = 0.0, 200.0
    for _ in range(24):
        load = (low + high) / 2
        expected = (np.exp(keys * np.log(load) - load - log_factorials) * accepted).sum()
        low, high = (load, high) if expected + load / 2**32 <= rate else (low, load)
    return low
