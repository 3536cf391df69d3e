"""wordclf classify"""

from __future__ import annotations

import argparse
import re
from functools import partial

import wordclf_fast as wf
from wordclf_fast.cli.shared import add_options
from wordclf_fast.cli.shared.run import Run
from wordclf_fast.readers.batches.table import lines_as_table
from wordclf_fast.records.judges import VERDICT_NAMES, FieldJudge


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    unit = parser.add_mutually_exclusive_group()
    unit.add_argument(
        "--column",
        action="append",
        default=[],
        help="to judge: its name, or its number from 1 if there is no header; may be repeated",
    )
    add_options(unit, "--lines")
    parser.add_argument(
        "--only",
        type=_verdicts,
        action="extend",
        metavar="VERDICT",
        help="print only the rows with this verdict, or with one of several, as WORD,PLAUSIBLE; "
        "a row is JUNK if any of its columns is",
    )
    parser.add_argument(
        "--junk-below", type=float, metavar="SCORE", help="in place of the model's threshold"
    )
    parser.add_argument("--prefix", default="", help="for the names of the added columns")
    add_options(
        parser, "--output", "--rejected", "--delimiter", "--workers", "--model", "--encoding"
    )


def _verdicts(text: str) -> list[str]:
    names = text.upper().replace("-", "_").split(",")
    if not set(names) <= set(VERDICT_NAMES):
        raise argparse.ArgumentTypeError(f"{text!r} is not among {', '.join(VERDICT_NAMES)}")
    return names


def run(options: argparse.Namespace) -> int:
    if options.delimiter and not options.column:
        raise ValueError("--delimiter needs --column")
    if not re.fullmatch(r"[\w.]*", options.prefix):
        raise ValueError("--prefix may hold only letters, digits, _ and .")
    clf, columns = wf.load(options.model), options.column
    judge = FieldJudge(
        clf, options.junk_below, columns, options.only or VERDICT_NAMES, options.prefix
    )
    with Run(options, "rows") as rows:
        lines = partial(lines_as_table, may_be_table=options.lines)
        reader = rows.column_reader(columns, True) if columns else lines
        sinks = rows.record_sinks(lambda results: results, is_filtered=bool(options.only))
        rows.process(reader, judge, sinks, options.workers)
    return rows.status
