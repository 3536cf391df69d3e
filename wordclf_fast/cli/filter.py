"""wordclf filter"""

from __future__ import annotations

import argparse
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

import wordclf_fast as wf
from wordclf_fast._native import kernel, sources
from wordclf_fast.cli.shared import Run, add_options, printable
from wordclf_fast.cli.shared.options import DEFAULT_MEMORY
from wordclf_fast.cli.shared.output import check_side_output
from wordclf_fast.cli.shared.run import Finish, Task, in_turn
from wordclf_fast.cli.shared.signals import uninterrupted
from wordclf_fast.engine import batch
from wordclf_fast.readers.files import Input, encoding_problem, invalid_lines
from wordclf_fast.readers.streams import STANDARD_INPUT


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
        threads = 1 if learner else batch.thread_count(options.workers)
        lines = stack.enter_context(Run(options, "lines", options.state))
        if learner and options.state:
            stack.callback(uninterrupted()(learner.save), options.state)
        lines.process(_Filter(lines, clf, learner, options).tasks, threads)
    return lines.status or int(not lines.kept)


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

    lock = f"{os.path.realpath(state)}.lock"
    held = filelock.FileLock(lock)
    try:
        held.acquire(timeout=0)
    except filelock.Timeout:
        raise ValueError(f"{state} is in use by another process") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes it as the lock is released
            os.remove(lock)
        held.release()


@dataclass
class _File:
    source: Input
    lines: int = 0
    selected: int = 0


class _Filter:
    def __init__(
        self,
        run: Run,
        clf: wf.Classifier,
        learner: wf.StreamLearner | None,
        options: argparse.Namespace,
    ) -> None:
        self.run, self.clf, self.learner, self.options = run, clf, learner, options
        self.scratch = threading.local()

    def tasks(self, source: Input) -> Iterator[Task]:
        file = _File(source)
        if output := self.run.rejected if self.options.count else self.run:
            yield in_turn(output.follow, source)
        for piece in source.pieces():
            yield partial(self.select, file, piece)
        if self.options.count:
            yield in_turn(self.print_count, file)

    def select(self, file: _File, piece: bytes) -> Finish:
        if len(getattr(self.scratch, "output", b"")) < len(piece):
            self.scratch.offsets = np.empty(len(piece) + 8192, np.int32)
            self.scratch.output = np.empty(len(piece) + 4096, np.uint8)
        offsets, output = self.scratch.offsets, self.scratch.output
        count = kernel.split_lines(piece, offsets)
        if self.learner:
            keep, readable = self.learner.predict(wf.Packed(piece, offsets[: count + 1])), False
        else:
            keep = np.empty(count, bool)
            lines = sources.from_offsets(piece, offsets, 4, None, 0, count, 0)
            readable = self.clf.engine.run(batch.PREDICT.kind, lines, 0, count, keep, None)
        if self.options.invert_match:
            keep = ~keep
        if broken := [] if readable else invalid_lines(piece):
            keep[broken] = False
        selected = int(np.count_nonzero(keep))

        def joined(chosen: NDArray[np.bool_]) -> memoryview:
            return memoryview(output)[: kernel.select_lines(piece, offsets, chosen, output)]

        printed = b"" if self.options.count else joined(keep)

        def finish() -> None:
            for row in broken:
                place = f"{file.source.name}, line {file.lines + row + 1}"
                self.run.reject(place, encoding_problem(file.source.encoding))
            file.lines += count
            file.selected += selected
            self.run.read += count
            self.run.kept += selected
            self.run.output.write_lines(printed)
            if self.run.rejected:
                self.run.rejected.write_lines(joined(~keep))

        return finish

    def print_count(self, file: _File) -> None:
        is_alone = self.run.files in (self.options.files[:1], [STANDARD_INPUT])
        name = "" if is_alone else f"{printable(file.source.name)}:"
        self.run.output.write(f"{name}{file.selected}\n".encode())
