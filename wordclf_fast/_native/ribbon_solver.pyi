import numpy as np
from numpy.typing import NDArray

HEAVIEST: int

def starts(hashes: NDArray[np.uint64], plane: int, size: int) -> NDArray[np.uint32]: ...
def solve(
    hashes: NDArray[np.uint64], weights: NDArray[np.int32], plane: int, size: int, beam: int
) -> bytes: ...
def passing(hashes: NDArray[np.uint64], plane: int, solved: bytes) -> NDArray[np.bool_]: ...
