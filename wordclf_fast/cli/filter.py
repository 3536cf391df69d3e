"""wordclf filter"""

from __future__ import annotations

import argparse
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

import wordclf_fast as wf
from wordclf_fast._native import kernel, sources
from wordclf_fast.cli.shared import ERROR, add_options, check_output, printable, report
from wordclf_fast.engine import batch
from wordclf_fast.readers.files import STANDARD_INPUT, Writer, decode, name_of, read_pieces

_MOST_THREADS = 8  # reading and writing take turns, so more would only cost memory


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    parser.add_argument("-v", "--invert-match", action="store_true", help="select the other lines")
    parser.add_argument(
        "-c", "--count", action="store_true", help="print only how many were selected"
    )
    parser.add_argument("--workers", type=int, default=-1, help="threads (default: one a core)")
    add_options(parser, "--model", "--encoding", "--learn")
    parser.add_argument(
        "--state", metavar="FILE", help="for --learn: resume from it, and save to it"
    )


def run(options: argparse.Namespace) -> int:
    clf = wf.load(options.model)
    learner = _learner(clf, options)
    threads = 1 if learner else min(batch.thread_count(options.workers), _MOST_THREADS)
    writer = Writer(options.encoding)
    selected, failed = 0, False
    for path in options.files or [STANDARD_INPUT]:
        job = _FileJob(clf, learner, path, options, writer)
        try:
            _in_order(read_pieces(path, options.encoding), job.select, job.write, threads)
        except (FileNotFoundError, IsADirectoryError, PermissionError, ValueError) as error:
            report(error)
            failed = True
            continue
        selected += job.selected
        if options.count:
            print(f"{printable(name_of(path))}:" * (len(options.files) > 1) + str(job.selected))
    if learner and options.state:
        learner.save(options.state)
    return ERROR if failed else 0 if selected else 1


def _learner(clf: wf.Classifier, options: argparse.Namespace) -> wf.StreamLearner | None:
    if options.state and not options.learn:
        raise ValueError("--state needs --learn")
    check_output(options.state, *options.files)
    if not (options.state and os.path.exists(options.state)):
        return wf.StreamLearner(clf, options.memory) if options.learn else None
    learner = wf.StreamLearner.load(options.state)
    if learner.classifier.to_bytes() != clf.to_bytes():
        raise ValueError(f"{options.state} was learned over another model than {options.model}")
    return learner


class _Selection(NamedTuple):
    lines: int
    selected: int
    output: memoryview
    unchecked: bytes  # the piece, if the kernel could not vouch for its UTF-8


class _FileJob:
    def __init__(
        self,
        clf: wf.Classifier,
        learner: wf.StreamLearner | None,
        path: str,
        options: argparse.Namespace,
        writer: Writer,
    ) -> None:
        self.clf, self.learner, self.path = clf, learner, path
        self.options, self.writer = options, writer
        self.lines = self.selected = 0
        self.scratch = threading.local()

    def select(self, piece: bytes) -> _Selection:
        if len(getattr(self.scratch, "output", b"")) < len(piece):
            self.scratch.offsets = np.empty(len(piece) + 8192, np.int32)
            self.scratch.output = np.empty(len(piece) + 4096, np.uint8)
        offsets, output = self.scratch.offsets, self.scratch.output
        count = kernel.split_lines(piece, offsets)
        if self.learner:
            decode(piece, self.path, self.lines + 1)
            keep, readable = self.learner.predict(wf.Packed(piece, offsets[: count + 1])), True
        else:
            keep = np.empty(count, bool)
            lines = sources.from_offsets(piece, offsets, 4, None, 0, count, 0)
            readable = self.clf.engine.run(batch.PREDICT.kind, lines, 0, count, keep, None)
        if self.options.invert_match:
            keep = ~keep
        size = 0 if self.options.count else kernel.select_lines(piece, offsets, keep, output)
        selected = int(np.count_nonzero(keep))
        return _Selection(count, selected, output.data[:size], b"" if readable else piece)

    def write(self, selection: _Selection) -> None:
        decode(selection.unchecked, self.path, self.lines + 1)
        self.lines += selection.lines
        self.selected += selection.selected
        self.writer.write_lines(selection.output)


def _in_order(
    pieces: Iterator[bytes],
    work: Callable[[bytes], Any],
    finish: Callable[[Any], None],
    threads: int,
) -> None:
    """Each thread reads a piece, works on it, and finishes it once the piece before is finished."""
    reading, stopped = threading.Lock(), threading.Event()
    latest = threading.Event()
    latest.set()
    errors: list[BaseException] = []

    def take_turns() -> None:
        nonlocal latest
        while not stopped.is_set():
            before = finished = threading.Event()
            try:
                try:
                    with reading:
                        before, latest = latest, finished
                        piece = next(pieces, None)
                    result = None if piece is None else work(piece)
                finally:
                    before.wait()
                if piece is None:
                    stopped.set()
                elif not stopped.is_set():
                    finish(result)
            except Exception as error:
                errors.append(error)
                stopped.set()
            finished.set()

    # They are daemons, and are not joined, because one may be waiting on a silent pipe.
    for _ in range(threads):
        threading.Thread(target=take_turns, daemon=True).start()
    try:
        stopped.wait()
    finally:
        stopped.set()
    if errors:
        raise errors[0]
