from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Span = TypeVar("_Span")

def scores(
    counts: NDArray[np.int64],
) -> tuple[
    NDArray[np.float64],
    NDArray[np.float32],
    NDArray[np.float32],
    NDArray[np.float32],
    NDArray[np.uint8],
]: ...
def make_spans(
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    codes: NDArray[np.uint8],
    span: type[_Span],
    verdicts: tuple[Any, ...],
) -> list[_Span]: ...
