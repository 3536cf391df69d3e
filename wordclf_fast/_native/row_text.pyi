from typing import Any

import numpy as np
from numpy.typing import NDArray

def join(
    columns: list[Any], chosen: NDArray[np.bool_], bare: NDArray[np.bool_] | None = None
) -> memoryview: ...
