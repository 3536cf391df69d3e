"""A command's pass over its inputs: what it reads and writes, and what goes wrong on the way."""

from __future__ import annotations

import argparse
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from wordclf_fast.cli.shared.messages import ERROR, progress_bar, report
from wordclf_fast.cli.shared.output import LINE_ENDS, Output, WriteError, check_side_output
from wordclf_fast.readers.files import Input, codec_name
from wordclf_fast.readers.streams import STANDARD_INPUT, files_in, suffix_of

_MOST_MESSAGES = 20
_MOST_THREADS = 8  # reading and writing take turns, so more would only cost memory
_SMALL_FILE = 1 << 16  # bytes, under which threads spend their time passing the GIL around
_LONG_AMONG_RESULTS, _LONG_IN_A_LOG = 1, 30  # seconds before a run is worth a bar, or a tally

Finish: TypeAlias = Callable[[], object]
Task: TypeAlias = Callable[[], Finish]
"""Work for any thread. It returns the part that must be done in the order of the input."""


class Run:
    """The files and outputs that the options name, with a tally of the items that pass through.

    A command adds to ``read`` and ``kept``, and tells ``reject`` of each item that is broken.
    """

    def __init__(self, options: argparse.Namespace, items: str, *other_files: str | None) -> None:
        self.files = files_in(options.files or [STANDARD_INPUT])
        if not self.files:
            raise ValueError(f"{options.files[0]} is empty: it holds no files")
        self._encoding, self._items = codec_name(options.encoding), items
        rejected = getattr(options, "rejected", None)
        check_side_output(rejected, *self.files, options.model, *other_files)
        is_watched = os.isatty(1)
        self.output = Output(before=self._clear_bar) if is_watched else Output()
        self.rejected = None if rejected is None else Output(rejected)
        self.read = self.kept = self.broken = self._errors = 0
        self._started = time.monotonic()
        sizes = [os.path.getsize(path) for path in self.files if os.path.isfile(path)]
        self._size = sum(sizes) if len(sizes) == len(self.files) else None
        self._bar = None
        is_typed = STANDARD_INPUT in self.files and os.isatty(0)
        self._long = _LONG_IN_A_LOG
        if os.isatty(2) and not is_typed:
            self._long = _LONG_AMONG_RESULTS if is_watched else 0
            self._bar = progress_bar(total=self._size, unit="B", unit_scale=True, delay=self._long)

    def __enter__(self) -> Run:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
        if self.rejected:
            self.rejected.close()
        is_long = time.monotonic() - self._started >= self._long
        if not failure and (is_long or self._errors > _MOST_MESSAGES):
            items = self._items.removesuffix("s") if self.read == 1 else self._items
            tally = f"{self.read:,} {items} read, {self.kept:,} kept, {self.broken:,} broken"
            print(f"wordclf: {tally}", file=sys.stderr)

    @property
    def status(self) -> int:
        """The exit status so far."""
        return ERROR if self._errors else 0

    def open(self, path: str) -> Input:
        """Open one of ``files``, so that reading it moves the progress bar."""
        return Input(path, self._encoding, self.advance)

    def advance(self, size: int) -> None:
        """Move the progress bar by some bytes of a file."""
        if self._bar is not None:
            self._bar.update(size)

    def _clear_bar(self) -> None:
        if self._bar is not None:
            self._bar.clear()

    def follow(self, source: Input, ends: bytes = LINE_ENDS) -> None:
        """Say that the outputs will now be given this input's own text: see ``Output.follow``."""
        for output in filter(None, (self.output, self.rejected)):
            output.follow(source, ends)

    def complain(self, error: BaseException | str) -> None:
        """Report a problem and go on. Only the first few are shown."""
        self._errors += 1
        if self._errors <= _MOST_MESSAGES + 1:
            self._clear_bar()
            report(error if self._errors <= _MOST_MESSAGES else "further errors are not shown")

    def reject(self, place: str, problem: str) -> None:
        """Count and report a broken item, at a place such as "a.txt, line 7"."""
        self.broken += 1
        self.complain(f"{place}: {problem}")

    @contextmanager
    def going_on(self, then: Callable[[Exception], object] | None = None) -> Iterator[None]:
        """Report a file that cannot be read, and go on after the block. A failed write stops us."""
        try:
            yield
        except (BrokenPipeError, WriteError):
            raise
        except (OSError, ValueError, ImportError) as error:
            (then or self.complain)(error)

    def process(self, tasks_of: Callable[[Input], Iterable[Task]], threads: int) -> None:
        """Do every file's tasks on several threads, and finish them in order."""
        if self._size is not None and self._size < _SMALL_FILE * len(self.files):
            threads = 1
        elif any(suffix_of(path) == ".parquet" for path in self.files):
            threads = min(threads, 2)  # decoding it takes turns, and is most of the work
        _in_order(self._tasks(tasks_of), min(threads, _MOST_THREADS))

    def _tasks(self, tasks_of: Callable[[Input], Iterable[Task]]) -> Iterator[Task]:
        for path in self.files:
            errors: list[Exception] = []
            with self.going_on(errors.append):
                yield from tasks_of(self.open(path))
            yield from (in_turn(self.complain, error) for error in errors)


def in_turn(action: Callable[..., object], *arguments: object) -> Task:
    """A task that only calls ``action``, once all earlier tasks are finished."""
    return lambda: partial(action, *arguments)


def _in_order(tasks: Iterator[Task], threads: int) -> None:
    """Each thread takes a task, works on it, and finishes it once the one before is finished."""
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
                        task = next(tasks, None)
                    finish = task() if task else stopped.set
                finally:
                    before.wait()
                if not stopped.is_set():
                    finish()
                del task, finish  # or their memory would be held through the next round
            except Exception as error:
                errors.append(error)
                stopped.set()
            finished.set()

    # They are daemons, and are not joined, because one may be waiting on a silent pipe.
    for _ in range(threads):
        threading.Thread(target=take_turns, daemon=True).start()
    try:
        while not stopped.wait(0.2):  # on Windows, an endless wait is deaf to Ctrl-C
            pass
    finally:
        stopped.set()
    if errors:
        raise errors[0]
