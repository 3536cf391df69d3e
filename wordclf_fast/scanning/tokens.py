"""The tokens themselves: their places and verdicts, or the text of the unknown ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordclf_fast._native import constants, results, sources
from wordclf_fast._native.arrow import Coded
from wordclf_fast._native.sources import Source
from wordclf_fast.engine import batch
from wordclf_fast.engine.inputs import Words, positions_in, sections_of
from wordclf_fast.engine.workers import Finish, work_in_order
from wordclf_fast.verdict import Verdict

_PLACES = (np.int64, np.int64, np.uint8, np.uint8)  # start, end, verdict and kind
_VERDICTS = tuple(Verdict)
_FEWEST_ROWS = 256
_SAMPLE = 32  # the first 32nd of the documents is read apart, to estimate the tokens in all


class Span(NamedTuple):
    """One token, which is ``text[start:end]``, and its verdict."""

    start: int
    end: int
    verdict: Verdict


@dataclass(frozen=True, eq=False)
class Tokens:
    """Columns with one row a token, which is ``texts[document][start:end]``."""

    document: NDArray[np.int64]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    verdict: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.verdict)

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns by name, as a DataFrame's constructor takes them."""
        return dict(vars(self))


class Columns:
    """Arrays that src/documents/listing.pxd appends to."""

    def __init__(self, *dtypes: DTypeLike) -> None:
        self.arrays = [np.empty(_FEWEST_ROWS, dtype) for dtype in dtypes]
        self.count = 0
        self.holds_places = dtypes == _PLACES  # or else the text of tokens

    def reserve(self, needed: int) -> list[NDArray[Any]]:
        if needed > len(self.arrays[0]):
            filled = self.filled()
            self.arrays = [np.empty(2 * needed, array.dtype) for array in filled]
            for array, old in zip(self.arrays, filled, strict=True):
                array[: self.count] = old
        return self.arrays

    def filled(self) -> list[NDArray[Any]]:
        return [array[: self.count] for array in self.arrays]

    def extend(self, other: Columns) -> None:
        total = self.count + other.count
        for array, more in zip(self.reserve(total), other.filled(), strict=True):
            array[self.count : total] = more
        self.count = total

    def fill(
        self, engine: batch.Engine, source: Source, rows: range, junk_below: float | None
    ) -> NDArray[np.int64]:
        """Append what these documents hold, and return the number of tokens in each."""
        counts = np.empty(len(rows), batch.SCAN.dtype)
        before, sample = self.count, len(rows) // _SAMPLE
        if sample:  # it tells how large the arrays will be, which saves copying them as they grow
            engine.run(constants.SCAN, source, rows.start, rows[sample], counts, junk_below, self)
            self.reserve(self.count + (self.count - before) * _SAMPLE)
        rest = counts[sample:]
        engine.run(constants.SCAN, source, rows.start + sample, rows.stop, rest, junk_below, self)
        return counts[:, 0]


def spans_of(
    engine: batch.Engine, text: str | bytes | None, junk_below: float | None
) -> list[Span]:
    columns = Columns(*_PLACES)
    columns.fill(engine, sources.from_sequence([text], 0), range(1), junk_below)
    starts, ends, verdicts, _ = columns.filled()
    return results.make_spans(starts, ends, verdicts, Span, _VERDICTS)


def tokens_of(engine: batch.Engine, texts: Words, junk_below: float | None, workers: int) -> Tokens:
    counts, (starts, ends, verdicts, _) = places_of(engine, texts, junk_below, workers)
    return Tokens(np.repeat(np.arange(len(counts)), counts), starts, ends, verdicts)


def places_of(
    engine: batch.Engine, texts: Words, junk_below: float | None, workers: int = 1
) -> tuple[NDArray[np.int64], list[NDArray[Any]]]:
    """The number of tokens in each document, and the start, end, verdict and kind of each token."""
    threads = batch.thread_count(workers)
    columns = Columns(*_PLACES)
    counts = [np.empty(0, np.int64)]
    for source in _sources(texts):
        shares = min(threads, len(source))
        if shares <= 1 or not source.is_larger_than(batch.WORTH_THREADS):
            counts.append(columns.fill(engine, source, range(len(source)), junk_below))
        else:
            counts += _fill_together(columns, engine, source, shares, junk_below)
    return np.concatenate(counts), columns.filled()


def unknown_tokens(engine: batch.Engine, texts: Words, junk_below: float | None) -> list[str]:
    """The normal form of each token that has letters and is no word."""
    columns = Columns(np.uint8)
    for source in _sources(texts):
        columns.fill(engine, source, range(len(source)), junk_below)
    return str(columns.filled()[0].data, "utf-8", "replace").split("\n")[:-1]


def _sources(texts: Words) -> Iterator[Source]:
    for section in sections_of(texts):
        if not isinstance(section, Coded):
            yield section
            continue
        for positions in positions_in(section):
            packer = sources.Packer()
            packer.add_chosen(section.values, positions)
            yield packer.source(0)


def _fill_together(
    columns: Columns, engine: batch.Engine, source: Source, threads: int, junk_below: float | None
) -> list[NDArray[np.int64]]:
    """Each thread lists an equal share of the documents. All but the first are then appended."""
    counts: list[NDArray[np.int64]] = []

    def fill(share: int) -> Finish:
        first, end = len(source) * share // threads, len(source) * (share + 1) // threads
        own = Columns(*_PLACES) if share else columns
        own_counts = [
            own.fill(engine, rows, range(start, stop), junk_below)
            for rows, start, stop in batch.readable_together(source, first, end)
        ]

        def append() -> None:
            if share:
                columns.extend(own)
            counts.extend(own_counts)

        return append

    work_in_order([partial(fill, share) for share in range(threads)], threads, source.cancel)
    return counts
