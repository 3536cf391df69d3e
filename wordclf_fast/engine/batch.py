"""Run one of the kernel's jobs over any input, on one thread or several."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants, sources
from wordclf_fast._native.arrow import Coded
from wordclf_fast._native.sources import Source
from wordclf_fast.engine.inputs import Words, positions_in, sections_of
from wordclf_fast.engine.workers import work_in_order


class Engine(Protocol):
    """A kernel's engine, or what hands rows on to several of them."""

    def run(
        self,
        job: int,
        source: Source,
        first: int,
        end: int,
        out: NDArray[Any],
        argument: Any,
        listing: Any = None,
        /,
    ) -> object: ...


class Job(NamedTuple):
    number: int
    dtype: np.dtype[Any]
    fewest_rows: int = 1 << 16  # that are worth handing to a thread
    of_documents: bool = False  # whether each row is enough work to pay for a copy of it


PREDICT = Job(constants.PREDICT, np.dtype(bool))
PROBABILITY = Job(constants.PROBABILITY, np.dtype(np.float32))
PLAUSIBILITY = Job(constants.PLAUSIBILITY, np.dtype(np.float32))
CLASSIFY = Job(constants.CLASSIFY, np.dtype(np.uint8))
REASONS = Job(constants.REASONS, np.dtype(np.uint8))
FIELDS = Job(constants.FIELDS, constants.FIELD_DTYPE)  # with a score, a verdict and a reason
HASH = Job(constants.HASH, np.dtype(np.uint64))
OBSERVE = Job(constants.OBSERVE, np.dtype(np.uint64))
TRACE = Job(constants.TRACE, constants.TRACE_DTYPE)
SCAN = Job(constants.SCAN, np.dtype((np.int64, constants.COUNTS)), 1, of_documents=True)

_Task = tuple[Source, int, NDArray[Any]]  # the rows, the first to answer, and where answers go
WORTH_THREADS = 1 << 18  # bytes of documents; fewer take about as long to scan as threads to start
_COPY_BYTES = 1 << 20
_SNAPSHOT_ROWS = 1 << 12  # so few that the list is locked only briefly
_has_gil = getattr(sys, "_is_gil_enabled", lambda: True)


def thread_count(workers: int) -> int:
    if operator.index(workers) < 1 and workers != -1:
        raise ValueError(f"workers must be at least 1, or -1 for all cores, not {workers}")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) if workers == -1 else min(workers, 4 * (cores or 1))


def run(
    engine: Engine, job: Job, words: Words, workers: int = 1, argument: Any = None
) -> NDArray[Any]:
    threads = 1 if workers == 1 else thread_count(workers)
    sections = [sources.from_sequence(words, 0)] if type(words) is list else sections_of(words)
    if type(sections) is not list:
        return _run_in_turn(_Call(engine, job, threads, argument), sections)
    if threads == 1 and len(sections) == 1 and type(source := sections[0]) is Source:
        out = np.empty(len(source), job.dtype)  # a short cut, since small batches are common
        engine.run(job.number, source, 0, len(out), out, argument)
        return out
    call = _Call(engine, job, threads, argument)
    out = np.empty(sum(map(len, sections)), job.dtype)
    row = 0
    for section in sections:
        call.fill(section, out[row : row + len(section)])
        row += len(section)
    call.wait()
    return out


def _run_in_turn(call: _Call, sections: Iterable[Source | Coded]) -> NDArray[Any]:
    grown = bytearray()
    for section in sections:
        out = np.empty(len(section), call.job.dtype)
        call.fill(section, out)
        call.wait()
        grown += out.data
    return np.frombuffer(grown, call.job.dtype)


def stream(engine: Engine, job: Job, words: Words) -> Iterator[NDArray[Any]]:
    """The answers a piece at a time, for callers that must not hold them all."""
    call = _Call(engine, job, 1, None)
    for section in sections_of(words):
        if isinstance(section, Coded):
            for positions in positions_in(section):
                out = np.empty(len(positions), job.dtype)
                call.fill_coded(section, positions, out)
                yield out
            continue
        for row in range(0, len(section), job.fewest_rows):
            out = np.empty(min(job.fewest_rows, len(section) - row), job.dtype)
            engine.run(job.number, section, row, row + len(out), out, None)
            yield out


class _Call:
    """Fills outputs at once or, with several threads, queues tasks for `wait` to share out."""

    def __init__(self, engine: Engine, job: Job, threads: int, argument: Any) -> None:
        self.engine, self.job, self.threads, self.argument = engine, job, threads, argument
        self.tasks: list[_Task] = []
        # The values of the latest Coded section, how many rows have referred to them so far, and
        # an answer for each value, which fill_coded computes once there are as many rows as values.
        self.values: Source | None = None
        self.rows = 0
        self.answers: NDArray[Any] | None = None

    def fill(self, section: Source | Coded, out: NDArray[Any]) -> None:
        if isinstance(section, Coded):
            for positions in positions_in(section):
                self.fill_coded(section, positions, out[: len(positions)])
                out = out[len(positions) :]
        elif self.threads == 1 or (section.needs_gil and not self.job.of_documents and _has_gil()):
            # To copy words out of their objects for other threads costs more than the job itself.
            self.engine.run(self.job.number, section, 0, len(out), out, self.argument)
        else:
            step = max(self.job.fewest_rows, len(out) // (16 * self.threads))
            self.tasks += [
                (section, row, out[row : row + step]) for row in range(0, len(out), step)
            ]

    def fill_coded(self, section: Coded, positions: NDArray[np.int64], out: NDArray[Any]) -> None:
        """Answer the rows at these positions among the section's values.

        While there are fewer rows than values, each row is copied out and judged. After that, each
        value is judged once. Sections that share their values count together.
        """
        values = section.values
        if values is not self.values:
            self.values, self.rows, self.answers = values, 0, None
        if self.answers is None and self.rows + len(section) >= len(values):
            self.answers = np.empty(len(values) + 1, self.job.dtype)
            self.fill(values, self.answers[:-1])
            self.fill(sources.from_sequence([None], 0), self.answers[-1:])
            self.wait()
        self.rows += len(out)
        if self.answers is not None:
            self.answers.take(positions, 0, out, "wrap")
            return
        row = 0
        while row < len(out):
            packer = sources.Packer()
            count = packer.add_chosen(values, positions[row:], _COPY_BYTES)
            self.fill(packer.source(0), out[row : row + count])
            self.wait()
            row += count

    def work(self, source: Source, first: int, out: NDArray[Any]) -> None:
        if self.job is not SCAN:  # it locks a list only to copy a block, which beats a snapshot
            self.engine.run(self.job.number, source, first, first + len(out), out, self.argument)
            return
        for rows, start, end in readable_together(source, first, first + len(out)):
            self.engine.run(self.job.number, rows, start, end, out, self.argument)
            out = out[end - start :]

    def wait(self) -> None:
        tasks, self.tasks = self.tasks, []
        one_scan = self.job.of_documents and tasks and tasks[0][0] is tasks[-1][0]
        if len(tasks) <= 1 or (one_scan and not tasks[0][0].is_larger_than(WORTH_THREADS)):
            for source, first, out in tasks:
                self.engine.run(
                    self.job.number, source, first, first + len(out), out, self.argument
                )
            return

        def cancel() -> None:
            for source, _, _ in tasks:
                source.cancel()

        threads = min(self.threads, len(tasks))
        work_in_order([partial(self.work, *task) for task in tasks], threads, cancel)


def readable_together(source: Source, first: int, end: int) -> Iterator[tuple[Source, int, int]]:
    """These rows in turn, as sources and ranges that a thread can scan without holding others up.

    Objects can be read only with the GIL, so they are copied a piece at a time. Where there is no
    GIL, only a list needs a lock, and that is held just to take a snapshot of some rows.
    """
    while first < end and not source.cancelled:
        if source.needs_gil and _has_gil():
            packer = sources.Packer()
            stop = packer.add(source, first, end, _COPY_BYTES)
            yield packer.source(0), 0, stop - first
        elif source.is_list:
            stop = min(first + _SNAPSHOT_ROWS, end)
            yield source.snapshot(first, stop), 0, stop - first
        else:
            stop = end
            yield source, first, end
        first = stop
