from typing import Any

import numpy as np
from numpy.typing import NDArray

def filled(data: bytes, bounds: NDArray[Any]) -> NDArray[np.bool_]: ...
def is_utf8(data: bytes | memoryview) -> bool: ...
