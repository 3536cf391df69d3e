# The interface of every build of the kernel. __init__.py imports one of them.
from typing import Any, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from wordclf_fast._native.sources import Source
from wordclf_fast._native.tables import Buffer, Tables

@final
class Engine:
    def __new__(cls, tables: Tables) -> Engine: ...
    def run(
        self,
        number: int,
        source: Source,
        first: int,
        end: int,
        out: NDArray[Any],
        argument: Any,
        listing: Any = None,
    ) -> bool: ...
    def collect(self, source: Source, form: int) -> tuple[bytearray, bytearray, bytearray]: ...
    def junk_parts(self, source: Source) -> tuple[int, list[tuple[bytes, float, float]]]: ...

@disjoint_base
class EngineHolder:
    def __init__(self, engine: Engine) -> None: ...
    @property
    def engine(self) -> Engine: ...
    def __contains__(self, word: object, /) -> bool: ...

def last_cut(data: Buffer) -> int: ...
def fill_bloom(
    words: Buffer, blocks: int, block_words: int, hashes: NDArray[np.uint64]
) -> None: ...
def split_lines(data: Buffer, offsets: NDArray[np.int32]) -> int: ...
def select_lines(
    data: Buffer, offsets: NDArray[np.int32], keep: NDArray[np.bool_], out: Buffer
) -> int: ...
