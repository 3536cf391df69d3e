"""The sinks that write the records themselves, their scores, or how many were kept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from wordclf_fast._native import row_text
from wordclf_fast.engine.workers import Finish
from wordclf_fast.readers.batches.batch import Batch, Format
from wordclf_fast.readers.batches.columns import Columns, Mask, Named, Rounded, as_cells
from wordclf_fast.readers.files import Input
from wordclf_fast.records.console import printable
from wordclf_fast.records.driver import Results, Sink
from wordclf_fast.records.output import Output
from wordclf_fast.verdict import Reason

if TYPE_CHECKING:
    from wordclf_fast.readers.batches.sheet import SheetRows


class Records(Sink):
    """Writes the kept records as they were read, or with ``rejected`` all the others.

    ``added`` gives the columns that they gain from their results. A table's blank rows go with the
    kept ones unless there is a filter.
    """

    def __init__(
        self, output: Output, added: Callable[[Columns], Columns], rejected: bool, is_filtered: bool
    ) -> None:
        self._output, self._added = output, added
        self._rejected, self._is_filtered = rejected, is_filtered
        self._heading: object = None

    def admit(self, batch: Batch) -> None:
        self._output.admit(batch.format, batch.source)
        if self._output.format is Format.PARQUET:
            self._output.parquet.admit(batch)
        elif self._output.format is Format.XLSX:
            self._output.workbook.admit(batch, not (self._rejected or self._is_filtered))

    def prepare(self, batch: Batch, results: Results) -> Finish:
        chosen, added = self._chosen(batch, results.kept), self._added(results.columns)
        if self._output.format is Format.PARQUET:
            return partial(self._output.parquet.write, batch.as_arrow(chosen, added))
        if self._output.format is Format.XLSX:
            return partial(self._output.workbook.add, batch, chosen, added)
        if batch.format is Format.XLSX:
            delimiter = b"\t" if self._output.format is Format.TSV else b","
            batch = cast("SheetRows", batch).as_table(delimiter)
        blocks, (columns, heading) = batch.as_text(chosen, added), batch.heading(added)

        def write() -> None:
            self._output.follow(batch.source, batch.separators)
            if columns != self._heading:  # files with the same columns make one table
                self._heading = columns
                self._output.write(heading)
            for block in blocks:
                self._output.write(block)
            if batch.ending and chosen.any():
                self._output.end_line(batch.ending)

        return write

    def _chosen(self, batch: Batch, kept: Mask) -> Mask:
        rows = batch.is_record
        if batch.format in (Format.CSV, Format.TSV, Format.XLSX):
            rows, kept = np.ones_like(kept), kept if self._is_filtered else kept | ~rows
        return rows & ~kept if self._rejected else kept


class Scores(Sink):
    """Writes each document's scores and place. ``unit`` says what its number counts."""

    def __init__(self, output: Output, as_json: bool, unit: str) -> None:
        self._output, self._unit = output, unit
        self._format = output.admit_results(as_json)

    def prepare(self, batch: Batch, results: Results) -> Finish:
        rows, name, scores = batch.is_judged, batch.source.name, results.columns
        if self._format is Format.TSV:
            share = {"known_share": Rounded(scores["known_share"], 4), "tokens": scores["tokens"]}
            columns = [*as_cells(share, b"\t")[1:], f"\t{printable(name)}".encode()]
            columns += as_cells({"line": batch.numbers} if batch.first else {}, b":")
            columns += as_cells({key: scores[key] for key in scores.keys() & {"language"}}, b"\t")
            return partial(self._output.write, row_text.join([*columns, b"\n"], rows))
        file = Named(
            np.zeros(len(rows), np.uint8), [name.encode(errors="backslashreplace").decode()]
        )
        place: Columns = {"file": file}
        if self._unit != "line":
            place["line"] = Rounded(np.full(len(rows), np.nan), 0)
        if batch.first:
            place[self._unit] = batch.numbers
        return self._output.prepare_results(place | scores, rows)


class DropReasons(Sink):
    """Counts the documents that were dropped, by their reason."""

    def __init__(self) -> None:
        self._counts = np.zeros(len(Reason), np.int64)

    def prepare(self, batch: Batch, results: Results) -> Finish:
        reasons = results.columns["reason"].codes[batch.is_judged & ~results.kept]
        counts = np.bincount(reasons, minlength=len(Reason))
        return partial(np.add, self._counts, counts, out=self._counts)

    def most_common(self) -> list[tuple[Reason, int]]:
        return (+Counter(dict(zip(Reason, self._counts.tolist(), strict=True)))).most_common()


class KeptCounts(Sink):
    """Writes how many records of each file were kept, as ``grep -c`` does."""

    def __init__(self, output: Output, with_names: bool) -> None:
        self._output, self._with_names = output, with_names
        self._source: Input | None = None
        self._count = 0

    def prepare(self, batch: Batch, results: Results) -> Finish:
        return partial(self._add, batch.source, int(np.count_nonzero(results.kept)))

    def _add(self, source: Input, count: int) -> None:
        self._source, self._count = source, count + self._count * (source is self._source)

    def end_file(self, source: Input) -> None:
        self._add(source, 0)
        name = f"{printable(source.name)}:" * self._with_names
        self._output.write(f"{name}{self._count}\n".encode())
