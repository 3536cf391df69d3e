import numpy as np
from numpy.typing import NDArray

LONGEST_ROW: int
DATA: int
BLANK: int
OVERFULL: int
BAD_QUOTES: int
FIELDS: tuple[str, ...]

class Rows:
    def __init__(
        self, piece: bytes, start: int, delimiter: str, width: int, header: bytes, last: bool
    ) -> None: ...
    @property
    def piece(self) -> bytes: ...
    @property
    def start(self) -> int: ...
    @property
    def used(self) -> int: ...
    @property
    def lines(self) -> int: ...
    def __len__(self) -> int: ...
    def records(self) -> bytes: ...
    def cells(self, column: int) -> tuple[bytes, bytearray]: ...
    def join(
        self,
        keep: NDArray[np.bool_],
        codes: NDArray[np.uint8],
        names: list[bytes],
        scores: NDArray[np.float32],
        ending: bytes,
    ) -> bytes: ...
