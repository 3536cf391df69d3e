import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

@disjoint_base
class Design:
    @property
    def columns(self) -> int: ...
    def __init__(
        self,
        bigrams: NDArray[np.uint16],
        offsets: NDArray[np.int64],
        features: NDArray[np.uint16],
        columns: int,
    ) -> None: ...
    def times(self, weights: NDArray[np.float64]) -> NDArray[np.float64]: ...
    def transposed_times(self, values: NDArray[np.float64]) -> NDArray[np.float64]: ...
