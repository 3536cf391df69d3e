"""wordclf evaluate"""

import argparse

import numpy as np

import wordclf_fast as wf
from wordclf_fast.cli.shared import add_options, check_output, print_json
from wordclf_fast.cli.shared.lists import files_of, read_lists
from wordclf_fast.engine.packed import concatenate
from wordclf_fast.readers.labelled import read_labelled


def configure(parser: argparse.ArgumentParser) -> None:
    cases = parser.add_mutually_exclusive_group(required=True)
    cases.add_argument(
        "file", nargs="?", metavar="CASES", help="a table or JSON of words and labels"
    )
    cases.add_argument("--words", metavar="WORDS", help="generate cases from this word list")
    parser.add_argument(
        "-n", "--cases", type=int, default=1_000_000, help="to generate (default: 1000000)"
    )
    parser.add_argument("--label-column", help="of labels in a table, as --column")
    add_options(parser, "--column", "--delimiter", "--encoding")
    add_options(parser, "--model", "--learn", "--seed", "--plot", "--json")


def run(options: argparse.Namespace) -> int:
    check_output(options.plot, options.file, options.words, options.model)
    if options.plot:
        from wordclf_fast.lab import plots

        plots.check_format(options.plot)
    clf = wf.load(options.model)
    judge = wf.StreamLearner(clf, options.memory) if options.learn else clf
    if options.words:
        words, labels, sources = wf.contest_cases(
            read_lists([options.words], options).words, options.cases, options.seed
        )
    else:
        settings = options.encoding, options.column, options.label_column, options.delimiter
        files = [read_labelled(path, *settings) for path in files_of([options.file])]
        words = concatenate([words for words, _ in files])
        labels = np.concatenate([labels for _, labels in files])
        sources = None
    result = wf.evaluate(judge, words, labels, sources)
    if options.json:
        print_json(result.to_dict())
    else:
        print(result)
    if options.plot:
        alone = wf.evaluate(clf, words, labels) if options.learn else None
        plots.draw_evaluation(options.plot, result, clf, words, labels, alone)
    return 0
