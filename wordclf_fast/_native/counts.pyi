import numpy as np
from numpy.typing import NDArray

COUNTS: int

def observe(
    observations: NDArray[np.uint64],
    table: NDArray[np.uint32],
    bin_of_count: NDArray[np.uint8],
    class_of_size: NDArray[np.uint8],
    chances: NDArray[np.float32],
    seen: NDArray[np.float64],
    out: NDArray[np.float32],
) -> None: ...
