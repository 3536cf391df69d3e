import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

@disjoint_base
class Examples:
    def __init__(self, codes: NDArray[np.uint8], offsets: NDArray[np.int64]) -> None: ...
    def descend(
        self,
        weights: NDArray[np.float32],
        squares: NDArray[np.float32],
        rates: NDArray[np.float32],
        rows: NDArray[np.int64],
        importance: NDArray[np.float32],
    ) -> None: ...
