"""Which characters a word list is written in."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.character_tally import count_characters
from wordclf_fast._native.unicode import base_letter, is_letter, script_name
from wordclf_fast.engine.packed import Packed

_OWN_ACCENT = 1e-3  # an accented letter rarer than this is a loan word's, and counts as its base
_OWN_CHARACTER = 1e-5  # a rarer character is debris, and would waste a row of each table
_OWN_SCRIPT = 1e-3  # a rarer script comes from a few quoted words


def character_counts(keys: Packed, rows: NDArray[np.intp] | slice = slice(None)) -> Counter[str]:
    """In the chosen rows, each taken once."""
    counted = np.zeros(len(keys), np.uint8)
    counted[rows] = True
    counts = count_characters(keys.data, np.asarray(keys.offsets, np.int64), counted)
    return Counter({chr(point): int(counts[point]) for point in np.flatnonzero(counts)})


def alphabet_of(counts: Counter[str]) -> str:
    """The list's own characters, commonest first."""
    total = counts.total()

    def is_own(char: str) -> bool:
        base = base_letter(char)
        accented = base != char and base in counts
        return counts[char] >= total * (_OWN_ACCENT if accented else _OWN_CHARACTER)

    return "".join(char for char, _ in counts.most_common() if is_own(char))


def scripts_of(counts: Counter[str]) -> list[str]:
    letters: Counter[str] = Counter()
    for char in filter(is_letter, counts):
        letters[script_name(char)] += counts[char]
    return sorted(name for name in letters if letters[name] >= letters.total() * _OWN_SCRIPT)
