from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

class State(IntEnum):
    TEXT = 0
    NULL_VALUE = 1
    OTHER_VALUE = 2
    NO_FIELD = 3
    BLANK = 4
    INVALID = 5

def extract(
    data: bytes, bounds: NDArray[np.int32], choices: list[list[tuple[str, int]]]
) -> tuple[NDArray[np.uint8], NDArray[np.int32], NDArray[np.uint8], NDArray[np.int32]]: ...
def members(record: bytes, at: int) -> list[tuple[str, int, int, int, bytes | None]]: ...
