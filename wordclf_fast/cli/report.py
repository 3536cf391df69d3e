"""wordclf report"""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import wordclf_fast as wf
from wordclf_fast.cli.shared import add_options, check_output, report
from wordclf_fast.cli.shared.documents import add_units, document_model, document_reader, share
from wordclf_fast.cli.shared.options import is_automatic
from wordclf_fast.cli.shared.run import Run
from wordclf_fast.languages import LANGUAGES
from wordclf_fast.model.frame import write_atomically
from wordclf_fast.readers.streams import STANDARD_INPUT, name_of
from wordclf_fast.records.driver import Judge, Reader, Sink
from wordclf_fast.records.judges import DocumentJudge, FieldJudge
from wordclf_fast.report.commands import FormatsRead, Option, command_line, unused_name
from wordclf_fast.report.page import render
from wordclf_fast.report.problems import Problems

_USUAL_QUALITY = 0.8  # the middle one of the thresholds that the guide suggests
_FARTHEST_SCORE = 500  # so that the scale stays clear of the score of junk that is ruled out


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    parser.add_argument(
        "-o", "--output", dest="page", required=True, metavar="PAGE", help="such as report.html"
    )
    add_units(unit := parser.add_mutually_exclusive_group())
    unit.add_argument(
        "--column",
        action="append",
        default=[],
        help="judge this column's values as classify does, not documents; may be repeated",
    )
    unit.add_argument("--values", action="store_true", help="the same for one value a line")
    parser.add_argument(
        "--min-quality",
        type=share,
        metavar="SHARE",
        help=f"the threshold that a page about documents opens at (default: {_USUAL_QUALITY})",
    )
    parser.add_argument(
        "--junk-below",
        type=float,
        metavar="SCORE",
        help="the same for values (default: the model's)",
    )
    add_options(parser, "--workers", "--model", "--encoding", "--delimiter")
    parser.set_defaults(rejected=None)


def run(options: argparse.Namespace) -> int:
    if options.delimiter and options.field is None and not options.column:
        raise ValueError("--delimiter needs --field or --column")
    _check_page(options.page, options.files or [STANDARD_INPUT], options.model)
    return _on_table(options) if options.column or options.values else _on_corpus(options)


def _check_page(page: str, inputs: list[str], model: str) -> None:
    if page == "-" or Path(page).suffix.lower() not in (".html", ".htm", ""):
        raise ValueError(f"the report is a web page: name it like report.html, not {page}")
    check_output(page, *inputs, model)
    folders = Path(os.path.realpath(page)).parents
    if around := [path for path in inputs if Path(os.path.realpath(path)) in folders]:
        report(f"note: {page} is in {around[0]}; move it, or the page's command will read it too")


def _on_corpus(options: argparse.Namespace) -> int:
    from wordclf_fast.report.corpus import CorpusSummary
    from wordclf_fast.report.words import UnknownWords

    if options.junk_below is not None:
        raise ValueError("--junk-below needs --column or --values; documents take --min-quality")
    model = document_model(options.model)
    start = _USUAL_QUALITY if options.min_quality is None else options.min_quality
    corpus, unknown = CorpusSummary(model, start, options.pages), UnknownWords(model)
    draft = _Draft(options, "documents")
    reader = document_reader(options, draft.run, with_records=False)
    draft.read(reader, DocumentJudge(model, {}, []), [corpus, unknown])
    draft.refuse_if(corpus.is_empty, "documents")
    units: list[Option] = [(f"--{it}", getattr(options, it)) for it in ("field", "lines", "pages")]
    lists = unknown.commonest()
    return draft.write(
        "corpus",
        summary=corpus,
        command=draft.command("scan", units, "kept", "--min-quality"),
        words={code: (words, *_allowing(code, options.model)) for code, words in lists.items()},
        is_estimate=unknown.is_estimate,
    )


def _allowing(language: str, model: str) -> tuple[str, str, str]:
    """The name of a list of allowed words, that of the model with them, and the command."""
    ending = f"-{language}" if language else ""
    words = unused_name(f"allow{ending}", ".json")
    adapted = unused_name(f"adapted{ending}", ".wclf")
    options = [_model_option(language or model), ("--allow", words), ("-o", adapted)]
    return words, adapted, command_line("adapt", [], options)


def _on_table(options: argparse.Namespace) -> int:
    from wordclf_fast.readers.batches.table import lines_as_table
    from wordclf_fast.report.table import TableSummary

    if options.min_quality is not None:
        raise ValueError("--min-quality is for documents; values take --junk-below")
    if is_automatic(options.model):
        raise ValueError("--model auto is for whole documents: give --field, not --column")
    clf, columns = wf.load(options.model), options.column
    start = clf.junk_below if options.junk_below is None else options.junk_below
    if not abs(start) <= _FARTHEST_SCORE:
        raise ValueError(f"--junk-below must be from -{_FARTHEST_SCORE} to {_FARTHEST_SCORE}")
    table = TableSummary(columns or ["Values"], start)
    draft = _Draft(options, "rows")
    lines = partial(lines_as_table, may_be_table=True)
    reader = draft.run.column_reader(columns, whole_rows=False) if columns else lines
    draft.read(reader, FieldJudge(clf, table.highest, columns), [table])
    draft.refuse_if(table.is_empty, "values")
    units: list[Option] = [("--column", column) for column in columns]
    units += ("--lines", options.values), ("--only", "JUNK")
    adapted = unused_name("adapted", ".wclf")
    return draft.write(
        "table",
        summary=table,
        command=draft.command("classify", units, "flagged", "--junk-below"),
        lists={label: unused_name(label, ".json") for label in ("real", "junk")},
        adapted=adapted,
        adapt=command_line("adapt", [], [_model_option(options.model), ("-o", adapted)]),
    )


def _model_option(model: str) -> Option:
    return "--model", model != "en" and model


class _Draft:
    """A report in the making: the steps that both kinds take."""

    def __init__(self, options: argparse.Namespace, items: str) -> None:
        self.run, self._options = Run(options, items), options
        self._problems, self._formats = Problems(self.run.files), FormatsRead()
        self._names = list(map(name_of, options.files or [STANDARD_INPUT]))

    def read(self, reader: Reader, judge: Judge, summaries: Sequence[Sink]) -> None:
        with self.run:
            sinks = [*summaries, self._problems, self._formats]
            self.run.process(reader, judge, sinks, self._options.workers)

    def refuse_if(self, is_empty: bool, items: str) -> None:
        if is_empty:
            cause = f"{self._names[0] if len(self._names) == 1 else 'the input'} holds no {items}"
            cause += " that could be read" if self.run.status else ""
            raise ValueError(f"{cause}, so no report was written")

    def command(self, name: str, units: Sequence[Option], output: str, threshold: str) -> str:
        """One that reads the same input. The page puts the ``threshold`` option's value last."""
        options = self._options
        common: list[Option] = [
            _model_option(options.model),
            ("--encoding", "encoding" in options.given and options.encoding),
            ("--delimiter", "tab" if options.delimiter == "\t" else options.delimiter),
            ("--sheet", options.sheet),
            ("-o", self._formats.output_name(output)),
        ]
        return command_line(name, options.files, [*units, *common, (threshold, True)])

    def write(self, kind: str, **context: Any) -> int:
        """Returns the exit status."""
        model = self._options.model
        page = render(
            kind,
            names=self._names,
            file_count=len(self.run.files),
            read_count=self.run.driver.read,
            problems=self._problems,
            model=model,
            language=model if model in LANGUAGES else "",
            version=wf.__version__,
            **context,
        )
        write_atomically(self._options.page, [page])
        return self.run.status
