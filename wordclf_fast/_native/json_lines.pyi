from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

SLACK: int

class State(IntEnum):
    TEXT = 0
    BLANK = 1
    DECLINED = 2

def extract(
    data: bytes,
    bounds: NDArray[Any],
    path: bytes,
    texts: NDArray[Any],
    offsets: NDArray[Any],
    states: NDArray[Any],
) -> None: ...
