"""Judge the records of many files on several threads, and hand them to sinks in order."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from wordclf_fast.engine.workers import Finish, Task, work_in_order
from wordclf_fast.readers.batches.batch import Batch
from wordclf_fast.readers.batches.columns import Columns, Mask
from wordclf_fast.readers.files import Input

_MOST_THREADS = 8  # reading and writing take turns, so more would only cost memory
_MOST_IN_HAND = 8 << 20  # bytes of batches, past which the next one is not read
_MOST_BATCHES = 16  # being judged or waiting to be written. The results of short rows take 5 MB.
_SMALL_FILE = 1 << 16  # bytes, under which threads spend their time passing the GIL around
_SAMPLED_FILES = 100  # to tell whether most are small

Reader: TypeAlias = Callable[[Input], Iterable[Batch]]


class Results(NamedTuple):
    """What a judge made of each row of a batch."""

    kept: Mask
    columns: Columns


class Judge:
    """Gives each record its results. This one keeps all that are sound."""

    def admit(self, batch: Batch) -> None:
        """Called for each batch in turn as it is read. A ValueError ends the batch's file."""

    def weigh(self, batch: Batch) -> Callable[[], Results]:
        """Work on any thread. For a piece of a document, what is returned is called in turn."""
        return partial(Results, batch.is_judged, {})


class Sink:
    """Takes batches with their results."""

    def admit(self, batch: Batch) -> None:
        """As ``Judge.admit``."""

    def prepare(self, batch: Batch, results: Results) -> Finish:
        """Work on any thread. What is returned is called in the order of the input."""
        raise NotImplementedError

    def end_file(self, source: Input) -> None:
        """Called in turn, for each file that was read to its end."""


class Driver:
    """``on_read`` is told the size of each read, and ``on_error`` of each bad file or record."""

    def __init__(
        self,
        encoding: str | None,
        on_read: Callable[[int], None],
        on_error: Callable[[Exception | str], None],
    ) -> None:
        self._encoding, self._on_read, self._on_error = encoding, on_read, on_error
        self.read = self.kept = self.dropped = self.broken = 0
        self._in_hand, self._room = 0, threading.Condition()

    def run(
        self,
        files: Sequence[str],
        reader: Reader,
        judge: Judge,
        sinks: Sequence[Sink],
        threads: int,
    ) -> None:
        self._judge, self._sinks = judge, sinks
        sample = files[:: len(files) // _SAMPLED_FILES + 1]
        if (size := total_size(sample)) is not None and size < _SMALL_FILE * len(sample):
            threads = 1
        threads = min(threads, _MOST_THREADS)
        work_in_order(self._tasks(files, reader), threads, ahead=_MOST_BATCHES - threads)

    def _tasks(self, files: Sequence[str], reader: Reader) -> Iterator[Task]:
        for path in files:
            try:
                for batch in reader(source := Input(path, self._encoding, self._on_read)):
                    self._judge.admit(batch)
                    for sink in self._sinks:
                        sink.admit(batch)
                    with self._room:
                        self._in_hand += batch.size
                    yield partial(self._work, batch)
                    with self._room:
                        self._room.wait_for(lambda: self._in_hand < _MOST_IN_HAND)
                ends = [partial(sink.end_file, source) for sink in self._sinks]
            except (OSError, ValueError, ImportError) as error:
                ends = [partial(self._on_error, error)]
            yield _in_turn(partial(_call_each, ends))

    def _work(self, batch: Batch) -> Finish:
        batch.parse()
        conclude = self._judge.weigh(batch)
        if batch.is_piece:
            return lambda: self._prepare(batch, conclude())()
        return self._prepare(batch, conclude())

    def _prepare(self, batch: Batch, results: Results) -> Finish:
        steps = [sink.prepare(batch, results) for sink in self._sinks]

        def finish() -> None:
            for line, cause in batch.reported_problems():
                self.broken += 1
                self._on_error(f"{batch.source.name}, line {line}: {cause}")
            self.read += int(np.count_nonzero(batch.is_record))
            self.kept += (kept := int(np.count_nonzero(results.kept)))
            self.dropped += int(np.count_nonzero(batch.is_judged)) - kept
            _call_each(steps)
            size = batch.size
            steps.clear()
            vars(batch).clear()  # its reader still refers to it while the next one is read
            with self._room:
                self._in_hand -= size
                self._room.notify()

        return finish


def _in_turn(step: Finish) -> Task:
    """A task that only takes a step, once all earlier tasks are finished."""
    return lambda: step


def _call_each(steps: Iterable[Finish]) -> None:
    for step in steps:
        step()


def total_size(files: Sequence[str]) -> int | None:
    """In bytes, or None if any is a pipe."""
    return sum(map(os.path.getsize, files)) if all(map(os.path.isfile, files)) else None
