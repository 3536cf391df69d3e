"""A row of counts and scores for each document."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import results

_SCORES = ("known_share", "quality", "repeated_share", "prose_share", "reason")


class _Count:
    def __init__(self, position: int) -> None:
        self.position = position

    def __get__(self, scan: Scan | None, owner: type) -> NDArray[np.int64]:
        if scan is None:
            raise AttributeError("only an instance of Scan has columns")
        return scan._counts[:, self.position]


class Scan:
    """Columns with one row a document: its tokens, how many got each verdict, and its scores.

    ``known_share`` is the words over the tokens that have letters. ``quality`` ranks documents by
    how much of them is right. Both are 0 where no token has letters. ``repeated_share`` is the
    share of tokens that lie in a run of four that came earlier in the document. Markup, code and
    formulas make no tokens, and ``prose_share`` is the share of characters outside them.
    ``reason`` is the code of the ``Reason`` that cost most, or of NONE from a quality of 0.9.
    """

    __slots__ = ("_counts", "known_share", "prose_share", "quality", "reason", "repeated_share")

    tokens = _Count(0)
    words = _Count(1)
    plausible = _Count(2)
    junk = _Count(3)
    other_script = _Count(4)
    no_letters = _Count(5)

    def __init__(self, counts: NDArray[np.int64]) -> None:
        self._counts = counts
        scores = results.scores(counts)
        self.known_share, self.quality, self.repeated_share, self.prose_share, self.reason = scores

    def __len__(self) -> int:
        return len(self._counts)

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns by name, as a DataFrame's constructor takes them."""
        names = [name for name, value in vars(Scan).items() if isinstance(value, _Count)]
        return {name: getattr(self, name) for name in (*names, *_SCORES)}

    def __repr__(self) -> str:
        return f"Scan({', '.join(f'{name}={column}' for name, column in self.to_dict().items())})"
