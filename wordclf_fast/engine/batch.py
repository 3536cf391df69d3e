"""Run one of the kernel's jobs over any input, on one thread or several."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import constants, kernel, sources
from wordclf_fast._native.arrow import Coded
from wordclf_fast._native.sources import Source
from wordclf_fast.engine.inputs import Words, parts_of, positions_in

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Job(NamedTuple):
    kind: int
    dtype: np.dtype[Any]
    grain: int = 1 << 16  # the fewest rows worth handing to a thread


PREDICT = Job(constants.PREDICT, np.dtype(bool))
PROBABILITY = Job(constants.PROBABILITY, np.dtype(np.float32))
PLAUSIBILITY = Job(constants.PLAUSIBILITY, np.dtype(np.float32))
CLASSIFY = Job(constants.CLASSIFY, np.dtype(np.uint8))
HASH = Job(constants.HASH, np.dtype(np.uint64))
OBSERVE = Job(constants.OBSERVE, np.dtype(np.uint64))
TRACE = Job(constants.TRACE, constants.TRACE_DTYPE)
SCAN = Job(constants.SCAN, np.dtype((np.int64, constants.COUNTS)), grain=1)

_Task = tuple[Source, int, NDArray[Any]]  # the rows, the first to answer, and where answers go
_COPY_BYTES = 1 << 20
_has_gil = getattr(sys, "_is_gil_enabled", lambda: True)


def thread_count(workers: int) -> int:
    if operator.index(workers) < 1 and workers != -1:
        raise ValueError(f"workers must be at least 1, or -1 for all cores, not {workers}")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) if workers == -1 else min(workers, 4 * (cores or 1))


def run(
    engine: kernel.Engine, job: Job, words: Words, workers: int = 1, argument: Any = None
) -> NDArray[Any]:
    threads = 1 if workers == 1 else thread_count(workers)
    parts = [sources.from_sequence(words, 0)] if type(words) is list else parts_of(words)
    if type(parts) is not list:
        return _run_in_turn(_Call(engine, job, threads, argument), parts)
    if threads == 1 and len(parts) == 1 and type(source := parts[0]) is Source:
        out = np.empty(len(source), job.dtype)  # small batches feel every microsecond
        engine.run(job.kind, source, 0, len(out), out, argument)
        return out
    call = _Call(engine, job, threads, argument)
    out = np.empty(sum(map(len, parts)), job.dtype)
    row = 0
    for part in parts:
        call.fill(part, out[row : row + len(part)])
        row += len(part)
    call.wait()
    return out


def _run_in_turn(call: _Call, parts: Iterable[Source | Coded]) -> NDArray[Any]:
    grown = bytearray()
    for part in parts:
        out = np.empty(len(part), call.job.dtype)
        call.fill(part, out)
        call.wait()
        grown += out.data
    return np.frombuffer(grown, call.job.dtype)


def stream(engine: kernel.Engine, job: Job, words: Words) -> Iterator[NDArray[Any]]:
    """The answers a piece at a time, for callers that must not hold them all."""
    call = _Call(engine, job, 1, None)
    for part in parts_of(words):
        if isinstance(part, Coded):
            for positions in positions_in(part):
                out = np.empty(len(positions), job.dtype)
                call.fill_coded(part, positions, out)
                yield out
            continue
        for row in range(0, len(part), job.grain):
            out = np.empty(min(job.grain, len(part) - row), job.dtype)
            engine.run(job.kind, part, row, row + len(out), out, None)
            yield out


class _Call:
    """Fills outputs at once or, with several threads, queues tasks until there are enough."""

    def __init__(self, engine: kernel.Engine, job: Job, threads: int, argument: Any) -> None:
        self.engine, self.job, self.threads, self.argument = engine, job, threads, argument
        self.tasks: list[_Task] = []
        # The latest dictionary, how many of its rows have come, and its answers once they pay.
        self.values: Source | None = None
        self.rows = 0
        self.answers: NDArray[Any] | None = None

    def fill(self, part: Source | Coded, out: NDArray[Any]) -> None:
        if isinstance(part, Coded):
            for positions in positions_in(part):
                self.fill_coded(part, positions, out[: len(positions)])
                out = out[len(positions) :]
        elif self.threads == 1 or (part.needs_gil and self.job is not SCAN and _has_gil()):
            # To copy words out of their objects for other threads costs more than the job itself.
            self.engine.run(self.job.kind, part, 0, len(out), out, self.argument)
        else:
            step = max(self.job.grain, len(out) // (16 * self.threads))
            self.tasks += [(part, row, out[row : row + step]) for row in range(0, len(out), step)]

    def fill_coded(self, part: Coded, positions: NDArray[np.int64], out: NDArray[Any]) -> None:
        """Answer each value once, unless the rows are fewer. Chunks may share a dictionary."""
        values = part.values
        if values is not self.values:
            self.values, self.rows, self.answers = values, 0, None
        if self.answers is None and self.rows + len(part) >= len(values):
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

    def work(self, tasks: Iterator[_Task]) -> None:
        while taken := sources.take(tasks, 1):
            ((source, first, out),) = taken
            row, end = first, first + len(out)
            while row < end and not source.cancelled:
                part, start, stop = source, row, end
                if source.needs_gil and _has_gil():  # copy a piece, then work on it without
                    packer = sources.Packer()
                    stop = packer.add(source, row, end, _COPY_BYTES) - row
                    part, start = packer.source(0), 0
                target = out[row - first :]
                self.engine.run(self.job.kind, part, start, stop, target, self.argument)
                row += stop - start

    def wait(self) -> None:
        tasks, self.tasks = self.tasks, []
        if len(tasks) <= 1:
            for source, first, out in tasks:
                self.engine.run(self.job.kind, source, first, len(out), out, self.argument)
            return
        if _has_gil() or not tasks[0][0].needs_gil:
            self.share(tasks)
            return
        from concurrent.futures import wait

        with _pool(1, tasks) as pool:  # to take turns at a list's lock would cost all the gain
            shared = pool.submit(tasks[0][0].while_frozen, lambda: self.share(tasks))
            while not wait([shared], 0.1).done:  # an endless wait can be deaf to Ctrl-C
                pass
            shared.result()

    def share(self, tasks: list[_Task]) -> None:
        with _pool(self.threads - 1, tasks) as pool:
            queue = iter(tasks)
            helpers = [pool.submit(self.work, queue) for _ in range(self.threads - 1)]
            self.work(queue)
            for helper in helpers:
                helper.result()


@contextmanager
def _pool(threads: int, tasks: list[_Task]) -> Iterator[Executor]:
    """Threads that drop the tasks on any error. A pool that lived on would hang after a fork."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        try:
            yield pool
        except BaseException:
            for source, _, _ in tasks:
                source.cancelled = True
            raise
