"""wordclf evaluate"""

import argparse

import numpy as np
from numpy.typing import NDArray

import wordclf_fast as wf
from wordclf_fast.cli.shared import add_options, check_output, print_json
from wordclf_fast.cli.shared.lists import files_of, read_lists
from wordclf_fast.engine.packed import Packed, concatenate
from wordclf_fast.lab.junk_evaluation import evaluate_junk
from wordclf_fast.readers.labelled import read_labelled


def configure(parser: argparse.ArgumentParser) -> None:
    cases = parser.add_mutually_exclusive_group(required=True)
    cases.add_argument(
        "file", nargs="?", metavar="CASES", help="a table or JSON of words and labels"
    )
    cases.add_argument("--words", metavar="WORDS", help="generate cases from this word list")
    parser.add_argument(
        "--junk",
        action="store_true",
        help="score the JUNK verdict by threshold, not the dictionary; a true label means junk",
    )
    parser.add_argument(
        "-n", "--cases", type=int, default=1_000_000, help="to generate (default: 1000000)"
    )
    parser.add_argument("--label-column", help="of labels in a table, as --column")
    add_options(parser, "--column", "--delimiter", "--encoding")
    add_options(parser, "--model", "--learn", "--seed", "--plot", "--json")


def run(options: argparse.Namespace) -> int:
    if options.junk and (options.words or options.learn):
        raise ValueError("--junk cannot go with --words or --learn, which concern the dictionary")
    check_output(options.plot, options.file, options.words, options.model)
    if options.plot:
        from wordclf_fast.lab import plots

        plots.check_format(options.plot)
    (_evaluate_junk if options.junk else _evaluate_dictionary)(wf.load(options.model), options)
    return 0


def _read_cases(options: argparse.Namespace) -> tuple[Packed, NDArray[np.bool_]]:
    settings = options.encoding, options.column, options.label_column, options.delimiter
    paths = files_of([options.file])
    files = [read_labelled(path, *settings, options.junk, options.sheet) for path in paths]
    words, labels = zip(*files, strict=True)
    return concatenate(words), np.concatenate(labels)


def _evaluate_junk(clf: wf.Classifier, options: argparse.Namespace) -> None:
    result = evaluate_junk(clf, *_read_cases(options))
    if options.json:
        print_json(result.to_dict())
    else:
        print(result)
    if options.plot:
        from wordclf_fast.lab import plots

        plots.draw_junk_evaluation(options.plot, result)


def _evaluate_dictionary(clf: wf.Classifier, options: argparse.Namespace) -> None:
    judge = wf.StreamLearner(clf, options.memory) if options.learn else clf
    if options.words:
        words, labels, sources = wf.contest_cases(
            read_lists([options.words], options).words, options.cases, options.seed
        )
    else:
        (words, labels), sources = _read_cases(options), None
    result = wf.evaluate(judge, words, labels, sources)
    if options.json:
        print_json(result.to_dict())
    else:
        print(result)
        if options.file:
            print("\nThis scores the dictionary. To score the JUNK verdict, add --junk.")
    if options.plot:
        from wordclf_fast.lab import plots

        alone = wf.evaluate(clf, words, labels) if options.learn else None
        plots.draw_evaluation(options.plot, result, clf, words, labels, alone)
