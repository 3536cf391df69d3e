"""Every line of a file as a record, blank or not."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wordclf_fast._native import kernel
from wordclf_fast.readers.batches.batch import Batch, StoredRows
from wordclf_fast.readers.batches.columns import Columns, Mask
from wordclf_fast.readers.files import Input, encoding_problem, invalid_lines


def line_batches(source: Input) -> Iterator[Batch]:
    line = 1
    for piece in source.pieces():
        yield Lines(source, line, piece, bounds := source.bounds_of(piece))
        line += len(bounds) - 1


class Lines(StoredRows):
    """They are not checked as they are parsed, since a lookup tells if any is invalid."""

    def parse(self) -> None:
        self.is_record, self.is_judged = np.ones((2, len(self.bounds) - 1), bool)

    def mark_invalid(self) -> None:
        for row in invalid_lines(self.data):
            self.mark_broken(row, encoding_problem(self.source.encoding))

    def as_text(self, chosen: Mask, added: Columns) -> list[memoryview]:
        """For short lines, this takes a third of the time that joining columns does."""
        joined = np.empty(len(self.data), np.uint8).data
        return [joined[: kernel.select_lines(self.data, self.bounds, chosen, joined)]]
