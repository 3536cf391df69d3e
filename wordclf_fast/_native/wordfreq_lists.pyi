import numpy as np
from numpy.typing import NDArray

def character_classes(letters: list[tuple[str, str]], punctuation: str) -> bytes: ...
def take_words(
    piece: bytes, band: int, shortest: NDArray[np.uint8], bands_with_digits: int, classes: bytes
) -> tuple[NDArray[np.uint8], NDArray[np.int32], NDArray[np.int32], int, int]: ...
