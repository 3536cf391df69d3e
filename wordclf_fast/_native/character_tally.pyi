import numpy as np
from numpy.typing import NDArray

def count_characters(
    data: NDArray[np.uint8], offsets: NDArray[np.int64], counted: NDArray[np.uint8]
) -> NDArray[np.int64]: ...
def has_at_most(
    data: NDArray[np.uint8], offsets: NDArray[np.int64], characters: int
) -> NDArray[np.bool_]: ...
