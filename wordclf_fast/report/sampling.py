"""Ways to keep a little of an input of any size."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from wordclf_fast.engine.packed import Packed
from wordclf_fast.readers.batches.batch import Batch

Item = TypeVar("Item", bound=Hashable)


def keys_of_rows(batch: Batch, rows: NDArray[np.intp]) -> NDArray[np.uint64]:
    """Keys that look random, but depend only on each row's place, and so not on batches or threads.

    The factors are those of SplitMix64.
    """
    keys = batch.numbers.take(rows).astype(np.uint64)
    keys += xxh3_64_intdigest(os.fsencode(batch.source.name))
    keys *= 0x9E3779B97F4A7C15
    keys ^= keys >> 30
    keys *= 0xBF58476D1CE4E5B9
    return keys


def opening(texts: Packed, row: int, size: int) -> bytes:
    """At most so many of a row's bytes."""
    start, end = texts.offsets.item(row), texts.offsets.item(row + 1)
    return texts.data[start : min(end, start + size)].tobytes()


class Samples(Generic[Item]):
    """Up to ``size`` rows of each group: those with the lowest random keys."""

    def __init__(self, group_count: int, size: int) -> None:
        self._size = size
        self._held: list[dict[int, Item]] = [{} for _ in range(group_count)]
        self._limits = np.full(group_count, np.iinfo(np.uint64).max, np.uint64)

    def offer(
        self,
        rows: NDArray[np.intp],
        keys: NDArray[np.uint64],
        groups: NDArray[Any],
        describe: Callable[[int], Item],
    ) -> None:
        """Some rows, each with its key and its group. Only those that win are described."""
        hopeful = (keys < self._limits.take(groups)).nonzero()[0]
        if not len(hopeful):
            return
        hopeful = hopeful[keys[hopeful].argsort()]
        offers = (column[hopeful].tolist() for column in (rows, keys, groups))
        for row, key, group in zip(*offers, strict=True):
            if key < self._limits.item(group):
                held = self._held[group]
                held[key] = describe(row)
                if len(held) > self._size:
                    del held[max(held)]
                if len(held) == self._size:
                    self._limits[group] = max(held)

    def chosen(self) -> list[Item]:
        return [item for held in self._held for item in held.values()]


class Commonest(Generic[Item]):
    """Counts items, and forgets all but the ``size`` commonest whenever it has twice as many."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._counts: Counter[Item] = Counter()
        self.has_forgotten = False
        """If so, a count may be too low."""

    def add(self, items: Iterable[Item], weight: int = 1) -> None:
        if weight == 1:
            self._counts.update(items)
        else:
            self._counts.update({item: count * weight for item, count in Counter(items).items()})
        if len(self._counts) > 2 * self._size:
            self._counts = Counter(dict(self.most_common()[: self._size]))
            self.has_forgotten = True

    def most_common(self) -> list[tuple[Item, int]]:
        return self._counts.most_common()
