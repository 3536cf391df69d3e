"""wordclf adapt"""

import argparse
import os
import sys
from functools import partial

import wordclf_fast as wf
from wordclf_fast.classifier import FALSE_ALARMS
from wordclf_fast.cli.shared import add_options, check_output
from wordclf_fast.cli.shared.lists import read_lists
from wordclf_fast.engine.keys import without_blanks
from wordclf_fast.junk.adapting import ceiling_rank
from wordclf_fast.lab.junk_evaluation import fit_and_compare
from wordclf_fast.readers.wordlists.lines import whole_lines


def configure(parser: argparse.ArgumentParser) -> None:
    add_files = partial(parser.add_argument, nargs="+", action="extend", default=[])
    add_files("--real", metavar="FILE", help="strings that should pass, as lines or a column")
    add_files("--junk", metavar="FILE", help="strings that should not")
    parser.add_argument(
        "--false-alarms",
        type=float,
        metavar="SHARE",
        help=f"the most of unseen real strings to call junk (default: {FALSE_ALARMS})",
    )
    add_files("--allow", metavar="LIST", help="fields that are always WORD, as lines or a column")
    add_files("--deny", metavar="LIST", help="fields that are always JUNK")
    parser.add_argument("-o", "--output", required=True, metavar="MODEL")
    add_options(parser.add_mutually_exclusive_group(), "--column", "--lines")
    add_options(parser, "--delimiter", "--model", "--encoding")


def run(options: argparse.Namespace) -> int:
    if not options.real and (options.junk or options.false_alarms is not None):
        raise ValueError(
            "--junk and --false-alarms need --real; to refuse exact strings, use --deny"
        )
    inputs = [*options.real, *options.junk, *options.allow, *options.deny]
    if not inputs:
        raise ValueError("give --real, --allow or --deny")
    check_output(options.output, *inputs, options.model)
    clf = start = wf.load(options.model)
    lines = partial(whole_lines, always=options.lines)
    read_list = partial(read_lists, main=False, read_lines=partial(lines, is_list=True))
    if options.allow:
        allowed = read_list(options.allow, options).words
        clf = clf.with_words(allowed)
    if options.deny:
        clf = clf.without_words(read_list(options.deny, options).words)
    if options.allow and not (kept := clf.predict(allowed)).all():
        raise ValueError(f"{allowed[int(kept.argmin())]!r} is in both --allow and --deny")
    if options.real:
        read = partial(read_lists, read_lines=lines)
        real = read(options.real, options, main=inputs == options.real).words
        junk = read(options.junk, options, main=False).words if options.junk else real[:0]
        rate = FALSE_ALARMS if options.false_alarms is None else options.false_alarms
        is_few = not ceiling_rank(FALSE_ALARMS, len(without_blanks(real)))
        if is_few and options.junk and options.false_alarms is None:  # as a report's lists are
            rate = None
        clf, comparison = fit_and_compare(start, clf, real, junk, rate)
        print(comparison, file=sys.stderr if _is_standard_output(options.output) else sys.stdout)
    clf.save(options.output)
    return 0


def _is_standard_output(path: str) -> bool:
    return os.path.exists(path) and os.path.samestat(os.stat(path), os.fstat(1))
