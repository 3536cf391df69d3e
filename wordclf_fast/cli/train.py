"""wordclf train"""

import argparse

import wordclf_fast as wf
from wordclf_fast.cli.shared import add_options, check_output, read_recipe, show_progress, size
from wordclf_fast.cli.shared.lists import read_lists
from wordclf_fast.training.compounds import with_members


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help="word lists, or .dic files")
    parser.add_argument("-o", "--output", required=True, metavar="MODEL")
    goal = parser.add_mutually_exclusive_group()
    goal.add_argument(
        "--error-rate", type=float, help="share of other strings to accept (default: 1e-4)"
    )
    goal.add_argument(
        "--budget", type=size, metavar="SIZE", help="the file's largest size, as 64KiB"
    )
    parser.add_argument(
        "--nonwords", metavar="FILE", help="to learn from, in place of generated ones"
    )
    parser.add_argument(
        "--common", metavar="FILE", help="the short words that count in running text"
    )
    parser.add_argument("--count-column", help="of counts in a table, as --column")
    parser.add_argument(
        "--language", metavar="CODE", help="whose rules for running text to use, as fr or de"
    )
    add_options(parser, "--recipe", "--seed", "--encoding", "--column", "--delimiter")


def run(options: argparse.Namespace) -> int:
    check_output(options.output, *options.words, options.nonwords, options.common, options.recipe)
    words, counts, language, members = read_lists(options.words, options)
    if counts is not None and counts.min() == counts.max():  # a set, saved as an object of ones
        counts = None
    nonwords, common = (
        read_lists([path], options, main=False).words if path else None
        for path in (options.nonwords, options.common)
    )
    with show_progress() as progress:
        clf = wf.train(
            words,
            counts=counts,
            language=options.language or language,
            error_rate=options.error_rate,
            budget=options.budget,
            nonwords=nonwords,
            common=common,
            recipe=read_recipe(options.recipe),
            seed=options.seed,
            progress=progress,
        )
    if options.budget is None:
        clf = with_members(clf, members)
    clf.save(options.output)
    return 0
