from typing import Any

import numpy as np
from numpy.typing import NDArray

class Expander:
    def __init__(self, grammar: Any, most_forms: int, most_bytes: int, most_tries: int) -> None: ...
    def expand(
        self, stems: list[tuple[str, frozenset[bytes]]]
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint64]]: ...
