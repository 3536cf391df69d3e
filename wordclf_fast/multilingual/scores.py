"""A scan of documents in many languages."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.scanning import Scan
from wordclf_fast.verdict import Reason

MOST_UNDETERMINED_QUALITY = 0.5
"""Under every threshold that the guides suggest. A page in Galician has enough Spanish words to
score well, yet no model has judged it. Badly damaged pages score less, and keep their order."""

MOST_READABLE_JUNK = 0.04
"""The share of tokens. Clean text in a language that no model serves has about 0.01, and text that
is "und" because a fifth of its letters are wrong has 0.05 or more."""


class MultilingualScan(Scan):
    """A Scan with each document's ``language``.

    One that is "und" has a quality of at most 0.5, and the reason OTHER_LANGUAGE if it is readable.
    """

    __slots__ = ("language",)

    def __init__(self, counts: NDArray[np.int64], language: NDArray[np.str_]) -> None:
        super().__init__(counts)
        self.language = language
        is_undetermined = language == "und"
        is_too_high = is_undetermined & (self.quality > MOST_UNDETERMINED_QUALITY)
        self.quality[is_too_high] = MOST_UNDETERMINED_QUALITY
        is_readable = (self.reason == Reason.NONE) | (
            (self.reason == Reason.UNKNOWN_WORDS) & (self.junk <= MOST_READABLE_JUNK * self.tokens)
        )
        self.reason[is_undetermined & is_readable] = Reason.OTHER_LANGUAGE

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns by name, as a DataFrame's constructor takes them."""
        return super().to_dict() | {"language": self.language}
