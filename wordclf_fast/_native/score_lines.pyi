from typing import Any

import numpy as np
from numpy.typing import NDArray

def filled(data: bytes, bounds: NDArray[Any]) -> NDArray[np.bool_]: ...
def is_utf8(data: bytes) -> bool: ...
def format_scores(
    shares: NDArray[Any], tokens: NDArray[Any], name: bytes, numbers: NDArray[Any]
) -> memoryview: ...
