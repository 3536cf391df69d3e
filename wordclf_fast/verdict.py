"""What ``classify`` can say of a string."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast._native import constants


class Verdict(IntEnum):
    """The numbers never change, so they are safe to store."""

    MISSING = constants.MISSING
    WORD = constants.WORD
    PLAUSIBLE = constants.PLAUSIBLE
    JUNK = constants.JUNK
    OTHER_SCRIPT = constants.OTHER_SCRIPT
    NO_LETTERS = constants.NO_LETTERS

    @classmethod
    def names(cls, codes: ArrayLike) -> NDArray[Any]:
        """The name of each code, as an array of str objects."""
        numbers = np.asarray(codes)
        if numbers.size and (
            numbers.dtype.kind not in "iu" or numbers.min() < 0 or numbers.max() >= len(cls)
        ):
            raise ValueError(f"verdict codes are integers from 0 to {len(cls) - 1}")
        return np.array([verdict.name for verdict in cls], object)[numbers.astype(np.uint8)]
