"""What the commands that score documents have in common: their units, model and reader."""

from __future__ import annotations

import argparse
from functools import partial

import wordclf_fast as wf
from wordclf_fast.cli.shared.options import is_automatic
from wordclf_fast.cli.shared.run import Run
from wordclf_fast.readers.batches import text
from wordclf_fast.records.driver import Reader


def add_units(group: argparse._ActionsContainer, *other_names_of_field: str) -> None:
    """The options that say what a document is. Without any, it is a file."""
    group.add_argument(
        "--field",
        *other_names_of_field,
        metavar="PATH",
        help="score this field or column of JSON Lines, Parquet or a table, as text or a.b",
    )
    group.add_argument("--lines", action="store_true", help="score each line, not each file")
    group.add_argument("--pages", action="store_true", help="score each page, up to a form feed")


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not a share from 0 to 1")
    return float(text)


def document_model(name: str) -> wf.Classifier | wf.Multilingual:
    if not is_automatic(name):
        return wf.load(name)
    _, colon, codes = name.partition(":")
    model = wf.Multilingual([code.strip() for code in codes.split(",")] if colon else None)
    model.detect([""])  # names a missing extra before any output
    return model


def document_reader(options: argparse.Namespace, corpus: Run, with_records: bool) -> Reader:
    if options.field is not None:
        return corpus.column_reader([options.field], with_records)
    unit = text.LINES if options.lines else text.PAGES if options.pages else None
    return partial(text.text_batches, unit=unit, with_originals=with_records)
