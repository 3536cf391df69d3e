"""The batch of records that every reader gives."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import row_text
from wordclf_fast.engine.inputs import Words
from wordclf_fast.readers.batches.columns import Columns, Mask
from wordclf_fast.readers.files import Bounds, Input

MOST_ROWS = 1 << 13  # in a batch, since a short line's results are far larger than the line


class Format(Enum):
    """How records are written."""

    TEXT = "plain text"
    JSON = "JSON Lines"
    CSV = "CSV"
    TSV = "tab-separated text"
    PARQUET = "Parquet"
    XLSX = "CSV, tab-separated text or a workbook"


class Batch:
    """Consecutive rows of one input.

    The thread that reads makes a batch, and leaves the rest of the work for any thread to do in
    ``parse``. That gives each row's text, which rows are records and not blank, and which of
    those can be judged.
    """

    fields: list[Words]  # the texts of each column that was asked for, in that order
    is_record: Mask
    is_judged: Mask

    format = Format.TEXT
    ending = b"\n"  # for a last row that has no end of its own
    separators = b"\n\r"  # one of these must part two inputs in an output; the first, if none does
    is_piece = False  # of a document that is too long for one batch

    def __init__(self, source: Input, first: int, size: int) -> None:
        self.source, self.size = source, size  # in bytes
        self.first = first  # the number of the first row, from 1. A whole file has 0.
        self.problems: dict[int, tuple[int, str]] = {}  # by broken row: its line, and the cause

    def parse(self) -> None:
        raise NotImplementedError

    @property
    def texts(self) -> Words:
        """The texts, where a row has only one."""
        (texts,) = self.fields
        return texts

    @property
    def numbers(self) -> NDArray[np.int64]:
        """Each row's line, page or row number."""
        return np.arange(self.first, self.first + len(self.is_record))

    def reported_problems(self) -> list[tuple[int, str]]:
        """Call it once all earlier batches are parsed."""
        return sorted(self.problems.values())

    def mark_broken(self, row: int, cause: str) -> None:
        self.is_judged[row] = False
        self.problems[row] = self.first + row, cause

    def has_any(self, names: Sequence[str]) -> Mask:
        """Which records have a column or a field with one of these names.

        Where the rows share their columns, one answer stands for all, even if there are none.
        """
        return np.zeros_like(self.is_record)

    def heading(self, added: Columns) -> tuple[object, bytes]:
        """What batches must share to stand under one heading, and the text of that heading."""
        return None, b""

    def as_text(self, chosen: Mask, added: Columns) -> Iterable[bytes | memoryview]:
        """The chosen rows as they were read. Those that were judged gain the added columns."""
        raise NotImplementedError

    def as_arrow(self, chosen: Mask, added: Columns) -> Any:
        """The same as a RecordBatch, for Parquet alone."""
        raise NotImplementedError


class StoredRows(Batch):
    """Rows that lie between ``bounds`` in ``data``, as the file has them."""

    def __init__(self, source: Input, first: int, data: bytes, bounds: Bounds) -> None:
        super().__init__(source, first, int(bounds[-1] - bounds[0]))
        self.data, self.bounds = data, bounds

    def as_text(self, chosen: Mask, added: Columns) -> Iterable[bytes | memoryview]:
        return [row_text.join([(self.data, self.bounds[:-1], self.bounds[1:])], chosen)]


def in_batches(bounds: Bounds) -> Iterator[tuple[int, Bounds]]:
    """The bounds of at most MOST_ROWS rows at a time, each with the position of its first row."""
    for row in range(0, len(bounds) - 1, MOST_ROWS):
        yield row, bounds[row : row + MOST_ROWS + 1]
