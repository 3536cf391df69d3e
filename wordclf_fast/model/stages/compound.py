"""The tables of src/compound.pxd, in sixteenths of a nat against uniform noise."""

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.constants import BOUNDARY, FIRST_LETTER, STEPS_PER_NAT
from wordclf_fast.model.stages.base import log_odds_bytes

_QWERTY = ("qwertyuiop", "asdfghjkl", "zxcvbnm")

# Small letter, capital, digit or separator, for each byte.
KINDS = bytes(
    0 if char.islower() else 1 if char.isupper() else 2 if char.isdigit() else 3
    for char in map(chr, range(128))
) + bytes(reversed(range(128)))


def _sixteenths(nats: NDArray[np.float64]) -> bytes:
    return np.clip(np.rint(nats * STEPS_PER_NAT), -128, 127).astype(np.int8).tobytes()


def _frequencies(transitions: NDArray[np.float64]) -> NDArray[np.float64]:
    shares = np.full(len(transitions), 1 / len(transitions))
    for _ in range(8):
        shares = (shares[:, None] * transitions).sum(axis=0)
    return shares


def piece_table(given_two: NDArray[np.float64], given_one: NDArray[np.float64]) -> bytes:
    """Names and identifiers stray further than words do, so lean on shorter contexts."""
    count = len(given_one)
    blend = 0.82 * given_two + 0.14 * given_one + 0.028 * _frequencies(given_one) + 0.012 / count
    # A piece may be a word cut short, and noise pays nothing for ending.
    blend[..., BOUNDARY] = np.maximum(blend[..., BOUNDARY], 0.03) * 20 / count
    return log_odds_bytes(blend * (count - 1)).tobytes()


def acronym_table(transitions: NDArray[np.float64]) -> bytes:
    """Acronyms favour common letters a little, and each letter costs a little."""
    return _sixteenths(np.log(0.45 * _frequencies(transitions) * len(transitions) + 0.55) - 0.35)


def keyboard_table(alphabet: str) -> bytes:
    """A mashing hand keeps to nearby keys, and to the home row."""
    keys = [
        (FIRST_LETTER + alphabet.index(char), row, column + 0.4 * row)
        for row, chars in enumerate(_QWERTY)
        for column, char in enumerate(chars)
        if char in alphabet
    ]
    nats = np.zeros((FIRST_LETTER + len(alphabet),) * 2)
    if keys:
        symbols, rows, columns = map(np.array, zip(*keys, strict=True))
        across, down = abs(columns - columns[:, None]), abs(rows - rows[:, None])
        in_row = 2 + 6 * (abs(across - 1) < 0.5) + 2 * (abs(across - 2.5) < 1)
        weights = np.where(down == 0, in_row, 1 + 1.5 * ((down == 1) & (across < 1.7)))
        weights *= np.where(rows == 1, 1.5, 1)
        nats[np.ix_(symbols, symbols)] = 0.8 * np.log(weights / weights.mean(axis=1, keepdims=True))
    return _sixteenths(nats)


def reuse_table(symbol_count: int) -> bytes:
    """Mash comes back to the few keys that it has used. By how many those are: [new, old]."""
    used = np.arange(symbol_count + 1)
    returns = 0.6 * used / (used + 2)
    old = 1 - returns + returns * min(symbol_count, 26) / np.maximum(used, 1)
    return _sixteenths(0.5 * np.log(np.stack([1 - returns, old], axis=1)))
