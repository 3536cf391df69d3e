"""What ``classify`` can say of a string, and why a string or a document fails."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordclf_fast._native import constants


class _Codes(IntEnum):
    @classmethod
    def names(cls, codes: ArrayLike) -> NDArray[Any]:
        """The name of each code, as an array of str objects."""
        numbers = np.asarray(codes)
        if numbers.size and (
            numbers.dtype.kind not in "iu" or numbers.min() < 0 or numbers.max() >= len(cls)
        ):
            raise ValueError(f"{cls.__name__.lower()} codes are integers from 0 to {len(cls) - 1}")
        return np.array([code.name for code in cls], object)[numbers.astype(np.uint8)]


class Verdict(_Codes):
    """The numbers never change, so they are safe to store."""

    MISSING = constants.MISSING
    WORD = constants.WORD
    PLAUSIBLE = constants.PLAUSIBLE
    JUNK = constants.JUNK
    OTHER_SCRIPT = constants.OTHER_SCRIPT
    NO_LETTERS = constants.NO_LETTERS


class Reason(_Codes):
    """Why a string is junk, or what cost a document most. The numbers never change."""

    NONE = constants.NO_REASON
    GIBBERISH = constants.GIBBERISH
    REPETITION = constants.REPETITION
    ENCODING = constants.ENCODING
    PLACEHOLDER = constants.PLACEHOLDER
    LOOK_ALIKE = constants.LOOK_ALIKE
    DENIED = constants.ON_DENY_LIST
    UNKNOWN_WORDS = constants.UNKNOWN_WORDS
    SPACING = constants.SPACING
    OTHER_LANGUAGE = constants.OTHER_LANGUAGE
    NO_TEXT = constants.NO_TEXT
