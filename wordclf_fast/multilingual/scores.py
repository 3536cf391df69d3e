"""A scan of documents in many languages."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.scanning import Scan

MOST_UNDETERMINED_QUALITY = 0.5
"""Under every threshold that the guides suggest. A page in Galician has enough Spanish words to
score well, yet no model has judged it. Badly damaged pages score less, and keep their order."""


class MultilingualScan(Scan):
    """A Scan with each document's ``language``. One that is "und" has a quality of at most 0.5."""

    __slots__ = ("language",)

    def __init__(self, counts: NDArray[np.int64], language: NDArray[np.str_]) -> None:
        super().__init__(counts)
        self.language = language
        is_too_high = (language == "und") & (self.quality > MOST_UNDETERMINED_QUALITY)
        self.quality[is_too_high] = MOST_UNDETERMINED_QUALITY

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns by name, as a DataFrame's constructor takes them."""
        return super().to_dict() | {"language": self.language}
