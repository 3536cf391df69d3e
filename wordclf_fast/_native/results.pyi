from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Span = TypeVar("_Span")

def known_shares(counts: NDArray[np.int64]) -> NDArray[np.float64]: ...
def make_spans(
    rows: NDArray[np.int64], span: type[_Span], verdicts: tuple[Any, ...]
) -> list[_Span]: ...
