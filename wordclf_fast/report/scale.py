"""The thresholds that a page offers, and the bins between them."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordclf_fast.readers.batches.columns import Named

Histogram: TypeAlias = NDArray[np.int64]


class Scale:
    """Thresholds from ``low`` to ``high`` in even steps, and also the one that a page starts at.

    A score's bin is the number of thresholds that it reaches, so bins 0 to i are under threshold i.
    Each threshold is a label that a command is given, and is compared as the command compares it:
    in float32. That makes the page's counts exact.
    """

    def __init__(self, low: int, high: int, step: float, tick: float, start: float) -> None:
        even = np.linspace(low, high, round((high - low) / step) + 1).round(6)
        values = np.unique(np.append(even, start).astype(np.float32)) + 0  # -0.0 becomes 0.0
        decimals = len(str(step).partition(".")[2])
        self.labels = [np.format_float_positional(it, min_digits=decimals) for it in values]
        self._thresholds = np.array(list(map(float, self.labels)), np.float32)
        self.start = int(values.searchsorted(np.float32(start)))
        self.bin_count = len(values) + 1
        ticks = even[(even / tick).round(6) % 1 == 0]
        self.ticks = {int(values.searchsorted(np.float32(it))): f"{it + 0:g}" for it in ticks}
        """What the axis says at some of the thresholds."""

    def bins(self, scores: NDArray[np.float32]) -> NDArray[np.intp]:
        return self._thresholds.searchsorted(scores, "right")

    def histogram(self, bins: NDArray[np.intp] | None = None) -> Histogram:
        """Of some bins, or of none."""
        return np.bincount(np.empty(0, np.intp) if bins is None else bins, minlength=self.bin_count)


class Histograms:
    """A histogram for each name, such as a reason or a language."""

    def __init__(self, scale: Scale) -> None:
        self._width = scale.bin_count
        self._starts: dict[Any, int] = {}  # of each name's histogram, in the counts
        self._counts = np.zeros(0, np.int64)

    def add(self, groups: Named, rows: NDArray[np.intp], bins: NDArray[np.intp]) -> None:
        """Count some rows of a batch, which lie in these bins."""
        for name in groups.names:
            if name not in self._starts:
                self._starts[name] = len(self._counts)
                self._counts = np.append(self._counts, np.zeros(self._width, np.int64))
        starts = np.array([self._starts[name] for name in groups.names], np.intp)
        np.add.at(self._counts, starts.take(groups.codes.take(rows)) + bins, 1)

    def total(self) -> Histogram:
        total: Histogram = self._counts.reshape(-1, self._width).sum(axis=0)
        return total

    def largest_first(self) -> list[tuple[str, Histogram]]:
        """Those that are not empty."""
        rows = zip(self._starts, self._counts.reshape(-1, self._width), strict=True)
        return sorted(
            (row for row in rows if row[1].any()), key=lambda row: (-row[1].sum(), row[0])
        )
