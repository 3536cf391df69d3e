"""wordclf filter"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import wordclf_fast as wf
from wordclf_fast.cli.shared import add_options
from wordclf_fast.cli.shared.options import DEFAULT_MEMORY
from wordclf_fast.cli.shared.output import check_side_output
from wordclf_fast.cli.shared.run import Run
from wordclf_fast.cli.shared.signals import uninterrupted
from wordclf_fast.readers.batches.lines import line_batches
from wordclf_fast.readers.streams import STANDARD_INPUT
from wordclf_fast.records.judges import WordJudge
from wordclf_fast.records.sinks import KeptCounts


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    parser.add_argument("-v", "--invert-match", action="store_true", help="select the other lines")
    parser.add_argument(
        "-c", "--count", action="store_true", help="print only how many were selected"
    )
    add_options(parser, "--rejected", "--workers", "--model", "--encoding", "--learn")
    parser.add_argument(
        "--state", metavar="FILE", help="for --learn: resume from it, and save to it"
    )
    parser.set_defaults(memory=None)


def run(options: argparse.Namespace) -> int:
    if options.state and not options.learn:
        raise ValueError("--state needs --learn")
    check_side_output(options.state, *options.files or [STANDARD_INPUT], options.model)
    clf = wf.load(options.model)
    with ExitStack() as stack:
        if options.state:
            stack.enter_context(_locked(options.state))
        learner = _learner(clf, options) if options.learn else None
        lines = stack.enter_context(Run(options, "lines", options.state))
        if learner and options.state:
            stack.callback(uninterrupted()(learner.save), options.state)
        is_alone = lines.files in (options.files[:1], [STANDARD_INPUT])
        sinks = lines.record_sinks()
        if options.count:
            sinks[0] = KeptCounts(lines.output, with_names=not is_alone)
        judge = WordJudge(clf, learner, options.invert_match)
        lines.process(line_batches, judge, sinks, 1 if learner else options.workers)
    return lines.status or int(not lines.driver.kept)


def _learner(clf: wf.Classifier, options: argparse.Namespace) -> wf.StreamLearner:
    if not (options.state and os.path.exists(options.state)):
        return wf.StreamLearner(clf, DEFAULT_MEMORY if options.memory is None else options.memory)
    learner = wf.StreamLearner.load(options.state)
    if not learner.classifier.model.same_dictionary(clf.model):
        raise ValueError(f"{options.state} was learned over another model than {options.model}")
    if options.memory is not None and not 0 <= options.memory - learner.memory < 64:
        raise ValueError(
            f"{options.state} was learned with --memory {learner.memory}, which cannot "
            "change: leave the option out, or start another state"
        )
    return learner


@contextmanager
def _locked(state: str) -> Iterator[None]:
    """Of two runs with one state, the later to finish would undo the other's work."""
    import filelock

    try:
        with filelock.FileLock(f"{os.path.realpath(state)}.lock", timeout=0):
            yield
    except filelock.Timeout:
        raise ValueError(f"{state} is in use by another process") from None
