from typing import Any, final

import numpy as np
from numpy.typing import NDArray

@final
class Expander:
    def __init__(
        self,
        grammar: Any,
        rules: list[Any],
        required: frozenset[bytes] | None,
        limits: tuple[int, int, int],
    ) -> None: ...
    def expand(
        self, stems: list[tuple[str, frozenset[bytes]]]
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint64]]: ...
