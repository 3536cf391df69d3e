"""The batch of documents that every reader of corpora gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast.engine.inputs import Words

MOST_ROWS = 1 << 13  # in a batch, since a short line's results are far larger than the line
_SPARE = 66  # offsets that the kernel may write past the last line's

Bounds: TypeAlias = NDArray[np.int32]


@dataclass
class Documents:
    """Consecutive lines, pages or rows, of which ``scored`` marks those that are documents.

    A whole file, or a very long line or page, comes in parts: batches of one row.
    """

    texts: Words
    scored: NDArray[np.bool_]
    first: int
    """The number of the first row, from 1. A whole file has 0."""
    data: bytes = b""
    """The rows as they are to be printed, between ``bounds``. Parts have none."""
    bounds: Bounds | None = None
    problems: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For each broken row, the line at fault and the cause."""
    copy: IO[bytes] | None = None
    """All the parts so far, as they are to be printed."""
    unfinished: bool = False
    """More parts follow."""
    overlap: bytes = b""
    """The start of this part's text that the part before has counted already."""

    @property
    def present(self) -> NDArray[np.bool_]:
        """Which rows are documents, sound or broken, and not blank lines."""
        present = self.scored.copy()
        present[list(self.problems)] = True
        return present


Pending: TypeAlias = Callable[[], Documents]
"""A batch that has been read. Any thread may call it to do the rest of the work."""


def line_bounds(data: bytes) -> Bounds:
    """Where each line starts, and where the last one ends."""
    bounds = np.empty(MOST_ROWS, np.int32)
    while (count := kernel.split_lines(data, bounds)) + _SPARE > len(bounds):
        bounds = np.empty(count + _SPARE, np.int32)
    return bounds[: count + 1]


def line_ends(data: bytes) -> int:
    """How many lines end in the data."""
    return kernel.split_lines(data, np.empty(_SPARE, np.int32)) - (data[-1:] not in b"\r\n")


def in_batches(bounds: Bounds) -> Iterator[tuple[int, Bounds]]:
    """The bounds of at most MOST_ROWS rows at a time, each with the position of its first row."""
    for row in range(0, len(bounds) - 1, MOST_ROWS):
        yield row, bounds[row : row + MOST_ROWS + 1]
