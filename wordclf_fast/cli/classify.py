"""wordclf classify"""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

import wordclf_fast as wf
from wordclf_fast.cli.shared import Run, add_options
from wordclf_fast.cli.shared.run import Finish, Task, in_turn
from wordclf_fast.engine.batch import thread_count
from wordclf_fast.engine.inputs import Words
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.tables import Batch, Table

_NAMES = [verdict.name for verdict in wf.Verdict]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    add_options(parser.add_mutually_exclusive_group(), "--column", "--lines")
    parser.add_argument(
        "--only",
        type=_verdicts,
        action="extend",
        metavar="VERDICT",
        help="print only the rows with this verdict, or with one of several, as WORD,PLAUSIBLE",
    )
    parser.add_argument(
        "--junk-below", type=float, metavar="SCORE", help="in place of the model's threshold"
    )
    add_options(parser, "--delimiter", "--workers", "--model", "--encoding")


def _verdicts(text: str) -> list[str]:
    names = text.upper().replace("-", "_").split(",")
    if not set(names) <= set(_NAMES):
        raise argparse.ArgumentTypeError(f"{text!r} is not among {', '.join(_NAMES)}")
    return names


def run(options: argparse.Namespace) -> int:
    if options.delimiter and options.column is None:
        raise ValueError("--delimiter needs --column")
    clf = wf.load(options.model)
    clf.classify([], junk_below=options.junk_below)  # refuses a bad threshold before any output
    with Run(options, "rows") as rows:
        rows.process(_Classify(rows, clf, options).tasks, thread_count(options.workers))
    return rows.status


def _new_names(taken: Sequence[str]) -> list[str]:
    """Names for the two new columns, numbered if the table has been through here before."""
    pairs = ([f"{name}_{n}" if n > 1 else name for name in ("verdict", "score")] for n in count(1))
    return next(pair for pair in pairs if set(pair).isdisjoint(taken))


class _Classify:
    def __init__(self, run: Run, clf: wf.Classifier, options: argparse.Namespace) -> None:
        self.run, self.clf, self.options = run, clf, options
        self.wanted = np.isin(_NAMES, options.only or _NAMES)
        self.last_columns: object = None

    def judge(self, texts: Words) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        verdicts = self.clf.classify(texts, junk_below=self.options.junk_below)
        return verdicts, self.clf.plausibility(texts)

    def tasks(self, source: Input) -> Iterator[Task]:
        return self.parquet_tasks(source) if source.is_parquet else self.table_tasks(source)

    def table_tasks(self, source: Input) -> Iterator[Task]:
        column = self.options.column
        columns = [] if column is None else [column]
        table = Table(
            source.pieces(), source.name, columns, self.options.delimiter, source.encoding
        )
        if not (columns or self.options.lines):
            table.require_plain_lines()
        yield in_turn(self.run.follow, source)
        yield in_turn(self.print_top, table)
        for batch in table:
            yield partial(self.add_to_rows, table, batch)

    def print_top(self, table: Table) -> None:
        """Files with the same columns make one table, with one header."""
        delimiter, _, header, _ = table.layout
        if self.last_columns != (delimiter, header):
            self.last_columns = delimiter, header
            added = "".join(delimiter + name for name in _new_names(header)).encode()
            line = table.header.rstrip(b"\r\n") + added + table.ending
            self.run.output.write(table.top + line * bool(header))

    def add_to_rows(self, table: Table, batch: Batch) -> Finish:
        verdicts, scores = self.judge(batch.column(table.positions[0]))
        kept = batch.is_data & self.wanted[verdicts]
        shown = kept if self.options.only else kept | batch.is_blank
        names = [name.encode() for name in _NAMES]
        text = batch.rows.join(shown, verdicts, names, scores, table.ending)

        def finish() -> None:
            for row in sorted(batch.problems):
                self.run.reject(f"{table.name}, line {batch.lines[row]}", batch.problems[row])
            self.print(text, int(batch.is_data.sum()) + len(batch.problems), int(kept.sum()))

        return finish

    def parquet_tasks(self, source: Input) -> Iterator[Task]:
        from wordclf_fast.readers import parquet

        def add_to_records(texts: Any, records: Any) -> Finish:
            verdicts, scores = self.judge(texts)
            added = wf.Verdict.names(verdicts).tolist(), scores.astype(float).round(2).tolist()
            for name, values in zip(_new_names(records.schema.names), added, strict=True):
                records = records.append_column(name, values)
            kept = records.filter(self.wanted[verdicts])
            text = parquet.json_lines(kept, source.name)
            return partial(self.print, text, len(records), len(kept))

        if self.options.column is None:
            raise ValueError(f"{source.name} is Parquet: name the column with --column")
        for texts, records in parquet.batches(source, self.options.column, whole_rows=True):
            yield partial(add_to_records, texts, records)

    def print(self, text: bytes | bytearray, read: int, kept: int) -> None:
        self.run.read += read
        self.run.kept += kept
        self.run.output.write(memoryview(text))
