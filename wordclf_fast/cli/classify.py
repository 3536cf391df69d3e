"""wordclf classify"""

from __future__ import annotations

import argparse
import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import wordclf_fast as wf
from wordclf_fast.cli.shared import Run, add_options
from wordclf_fast.cli.shared.run import Finish, Task, in_turn
from wordclf_fast.engine.batch import thread_count
from wordclf_fast.engine.inputs import Words
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.items import JSON_START
from wordclf_fast.readers.records import field_of
from wordclf_fast.readers.tables import Batch, Table

if TYPE_CHECKING:
    from wordclf_fast.readers.corpora.documents import Pending

_NAMES = [verdict.name for verdict in wf.Verdict]
_ENCODED_NAMES = [name.encode() for name in _NAMES]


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


def _new_names(is_taken: Callable[[str], bool]) -> list[str]:
    """Names for the two new columns, numbered if the table has such columns already."""
    pairs = ([f"{name}_{n}" if n > 1 else name for name in ("verdict", "score")] for n in count(1))
    return next(pair for pair in pairs if not any(map(is_taken, pair)))


def _with_fields(record: bytes, verdict: int, score: float) -> bytes:
    """A JSON record's own bytes, with two more fields."""
    start, _, end = record.rpartition(b"}")
    keys = [b"verdict", b"score"]
    if b'"verdict"' in start or b'"score"' in start:
        names = _new_names(lambda name: bool(re.search(rb'"%b"\s*:' % name.encode(), start)))
        keys = [name.encode() for name in names]
    shown = b"%.2f" % score if math.isfinite(score) else b"null"
    return b'%b,"%b":"%b","%b":%b}%b' % (
        start,
        keys[0],
        _ENCODED_NAMES[verdict],
        keys[1],
        shown,
        end,
    )


class _Classify:
    def __init__(self, run: Run, clf: wf.Classifier, options: argparse.Namespace) -> None:
        self.run, self.clf, self.options = run, clf, options
        self.wanted = np.isin(_NAMES, options.only or _NAMES)
        self.last_columns: object = None

    def judge(self, texts: Words) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        verdicts = self.clf.classify(texts, junk_below=self.options.junk_below)
        return verdicts, self.clf.plausibility(texts)

    def tasks(self, source: Input) -> Iterator[Task]:
        if self.options.column is None:
            if source.is_parquet:
                raise ValueError(f"{source.name} is Parquet: name the column with --column")
        elif source.is_parquet or JSON_START.match(source.head.decode("utf-8-sig", "replace")):
            return self.record_tasks(source)
        return self.table_tasks(source)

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
            added = "".join(delimiter + name for name in _new_names(header.__contains__)).encode()
            line = table.header.rstrip(b"\r\n") + added + table.ending
            self.run.output.write(table.top + line * bool(header))

    def add_to_rows(self, table: Table, batch: Batch) -> Finish:
        verdicts, scores = self.judge(batch.column(table.positions[0]))
        kept = batch.is_data & self.wanted[verdicts]
        shown = kept if self.options.only else kept | batch.is_blank
        text = batch.rows.join(shown, verdicts, _ENCODED_NAMES, scores, table.ending)
        problems = [(batch.lines[row], problem) for row, problem in batch.problems.items()]
        good = int(batch.is_data.sum())
        return partial(self.print, table.name, text, good, int(kept.sum()), problems)

    def record_tasks(self, source: Input) -> Iterator[Task]:
        from wordclf_fast.readers.corpora.fields import json_documents, parquet_documents

        if source.is_parquet:
            batches = parquet_documents(source, self.options.column, with_originals=True)
        else:
            batches = json_documents(source, self.options.column)
            yield in_turn(self.run.follow, source)
        yield from (partial(self.add_to_records, source.name, pending) for pending in batches)

    def add_to_records(self, name: str, pending: Pending) -> Finish:
        records = pending()
        assert records.bounds is not None
        lines = [records.data[start:end] for start, end in pairwise(records.bounds.tolist())]
        verdicts, scores = self.judge(records.texts)
        # The fast reader of JSON gives a null as an empty string.
        for row in np.flatnonzero(records.scored & (verdicts == wf.Verdict.NO_LETTERS)).tolist():
            if b"null" in lines[row] and field_of(lines[row], self.options.column) is None:
                verdicts[row], scores[row] = wf.Verdict.MISSING, math.nan
        rows = np.flatnonzero(records.scored & self.wanted[verdicts])
        chosen = [lines[row] for row in rows.tolist()]
        text = b"".join(map(_with_fields, chosen, verdicts[rows].tolist(), scores[rows].tolist()))
        problems = list(records.problems.values())
        return partial(self.print, name, text, int(records.scored.sum()), len(rows), problems)

    def print(
        self, name: str, text: bytes, good: int, kept: int, problems: list[tuple[int, str]]
    ) -> None:
        for line, problem in sorted(problems):
            self.run.reject(f"{name}, line {line}", problem)
        self.run.read += good + len(problems)
        self.run.kept += kept
        self.run.output.write_lines(text)
