# The interface of every build of the detector. __init__.py imports one of them.
from collections.abc import Sequence
from typing import Any, Protocol, final

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.sources import Source

COLUMNS: int
UNDETERMINED: int
BUCKET_ENTRIES: int
ROW_BITS: int
LENGTHS: int
ALPHABET_POINTS: int
LONGEST_WINDOW: int
PLAIN: int
WORD_DTYPE: np.dtype[np.void]

class _Table(Protocol):
    @property
    def buckets(self) -> NDArray[np.uint32]: ...
    @property
    def weights(self) -> NDArray[np.uint8]: ...
    @property
    def alphabet(self) -> NDArray[np.bool_]: ...
    @property
    def costs(self) -> Sequence[int]: ...
    @property
    def strange_cost(self) -> int: ...

@final
class Detector:
    def __new__(cls, table: _Table, priors: Sequence[int], served: Sequence[bool]) -> Detector: ...
    def detect(self, source: Source, first: int, end: int, out: NDArray[Any]) -> None: ...

def list_words(record: _Table, source: Source) -> tuple[NDArray[np.void], NDArray[np.intp]]: ...
def fill_buckets(
    buckets: NDArray[np.uint32], hashes: NDArray[np.uint64], rows: NDArray[np.uint32]
) -> None: ...
