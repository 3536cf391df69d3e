"""Each file's histogram, in memory that does not grow with the number of files."""

from __future__ import annotations

import heapq
from typing import NamedTuple

from wordclf_fast.readers.files import Input
from wordclf_fast.report.scale import Histogram

_MOST_FILES = 100


class FileCounts(NamedTuple):
    histogram: Histogram
    quality_sum: float
    broken: int

    def plus(self, other: FileCounts) -> FileCounts:
        return FileCounts(
            self.histogram + other.histogram,
            self.quality_sum + other.quality_sum,
            self.broken + other.broken,
        )


class WorstFiles:
    """The files of the lowest mean quality, and the sum of all the others."""

    def __init__(self, empty: Histogram) -> None:
        self._others = self._latest = self._nothing = FileCounts(empty, 0, 0)
        self._source: Input | None = None
        self._best_first: list[tuple[float, int, str, FileCounts]] = []  # a heap
        self._count = 0

    def add(self, source: Input, counts: FileCounts) -> None:
        """A file's batches come one after another."""
        if source is not self._source:
            self._end_file()
        self._source, self._latest = source, self._latest.plus(counts)

    def _end_file(self) -> None:
        if self._source:
            self._count += 1
            mean = self._latest.quality_sum / max(int(self._latest.histogram.sum()), 1)
            heapq.heappush(self._best_first, (-mean, -self._count, self._source.name, self._latest))
            if len(self._best_first) > _MOST_FILES:
                self._others = self._others.plus(heapq.heappop(self._best_first)[-1])
        self._source, self._latest = None, self._nothing

    def worst_first(self) -> list[tuple[str, FileCounts]]:
        self._end_file()
        rows = [(name, counts) for *_, name, counts in sorted(self._best_first, reverse=True)]
        if others := self._count - len(rows):
            rows.append((f"{others:,} more", self._others))
        return rows
