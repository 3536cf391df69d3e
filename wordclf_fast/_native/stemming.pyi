from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from wordclf_fast._native.tables import TrieTable

@disjoint_base
class Stemmer:
    def __init__(
        self, symbols: NDArray[np.uint8], tries: Sequence[TrieTable], shift: int
    ) -> None: ...
    def actions(
        self, side: int, start: NDArray[np.uint32], size: NDArray[np.uint32]
    ) -> tuple[NDArray[np.uint32], NDArray[np.uint64]]: ...
    def hashes(
        self, first_side: int, start: NDArray[np.uint32], size: NDArray[np.uint32]
    ) -> NDArray[np.uint64]: ...

def best_thresholds(
    moves: NDArray[np.void],
    ignored_bits: int,
    rank: int,
    largest_first: bool,
    tally: NDArray[np.int64],
    worths: NDArray[np.float64],
    fewest_words: int,
    least_gain: float,
) -> list[tuple[float, int, int]]: ...
def move_dtype() -> np.dtype[np.void]: ...
