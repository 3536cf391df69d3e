"""A command's pass over its inputs: what it reads and writes, and what goes wrong on the way."""

from __future__ import annotations

import argparse
import ctypes
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from wordclf_fast.cli.shared.messages import ERROR, progress_bar, report
from wordclf_fast.cli.shared.output import check_output, check_side_output
from wordclf_fast.cli.shared.signals import uninterrupted
from wordclf_fast.engine.batch import thread_count
from wordclf_fast.readers.batches.columns import Columns
from wordclf_fast.readers.files import codec_name
from wordclf_fast.readers.folders import files_in
from wordclf_fast.readers.streams import STANDARD_INPUT
from wordclf_fast.records.driver import Driver, Judge, Reader, Sink, total_size
from wordclf_fast.records.output import Output
from wordclf_fast.records.sinks import Records

_MOST_MESSAGES = 20
# glibc would keep freed blocks of up to 32 MiB, for each thread. These are M_MMAP_THRESHOLD,
# M_TRIM_THRESHOLD and M_ARENA_MAX.
_MALLOC_SETTINGS = {-3: 8 << 20, -1: 16 << 20, -8: 1}
_LONG_AMONG_RESULTS, _LONG_IN_A_LOG = 1, 30  # seconds before a run is worth a bar, or a tally


class Run:
    """The files and outputs that the options name, with progress, errors and a closing tally."""

    why_dropped: Callable[[], str] | None = None
    """If it is set, the tally is always printed, with how many were dropped and then this text."""

    def __init__(self, options: argparse.Namespace, items: str, *other_files: str | None) -> None:
        self.files = files_in(options.files or [STANDARD_INPUT])
        if not self.files:
            raise ValueError(f"{options.files[0]} is empty: it holds no files")
        self._options, self._items, self._errors = options, items, 0
        encoding = codec_name(options.encoding) if "encoding" in options.given else None
        self.driver = Driver(encoding, self._advance, self._complain)
        path, inputs = getattr(options, "output", None), (*self.files, options.model, *other_files)
        check_output(path, *inputs)
        check_side_output(options.rejected, *inputs, path)
        is_watched = path is None and os.isatty(1)
        self.output = Output(path, self._clear_bar) if is_watched else Output(path)
        self._rejected = None if options.rejected is None else Output(options.rejected)
        self._started, self._long, self._bar = time.monotonic(), _LONG_IN_A_LOG, None
        if os.isatty(2) and not (STANDARD_INPUT in self.files and os.isatty(0)):
            self._long = _LONG_AMONG_RESULTS if is_watched else 0
            size = total_size(self.files)
            self._bar = progress_bar(total=size, unit="B", unit_scale=True, delay=self._long)

    def __enter__(self) -> Run:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        read, kept, broken = self.driver.read, self.driver.kept, self.driver.broken
        # A run that could read nothing leaves older files as they were.
        has_results = bool(
            read or not (self._errors or (failure and issubclass(failure, Exception)))
        )
        with uninterrupted(), ExitStack() as closing:
            for output in filter(None, (self.output, self._rejected)):
                closing.callback(output.close, even_if_unused=has_results)
            if self._bar is not None:
                self._bar.close()
        is_long = time.monotonic() - self._started >= self._long
        if not failure and (
            (self.why_dropped and has_results) or is_long or self._errors > _MOST_MESSAGES
        ):
            items = self._items.removesuffix("s") if read == 1 else self._items
            dropped = f" {self.driver.dropped:,} dropped," * bool(self.why_dropped)
            tally = f"{read:,} {items} read, {kept:,} kept,{dropped} {broken:,} broken"
            print(
                f"wordclf: {tally}{self.why_dropped() if self.why_dropped else ''}", file=sys.stderr
            )

    @property
    def status(self) -> int:
        """The exit status so far."""
        return ERROR if self._errors else 0

    def column_reader(self, columns: Sequence[str], whole_rows: bool) -> Reader:
        from wordclf_fast.readers.batches.any_format import ColumnReader

        options = self._options
        return ColumnReader(columns, options.delimiter, options.sheet, options.files, whole_rows)

    def record_sinks(
        self, added: Callable[[Columns], Columns] = lambda columns: {}, is_filtered: bool = True
    ) -> list[Sink]:
        """For the kept records, and for the others if they are wanted."""
        outputs = (self.output, False), (self._rejected, True)
        return [Records(to, added, rejected, is_filtered) for to, rejected in outputs if to]

    def process(self, reader: Reader, judge: Judge, sinks: Sequence[Sink], workers: int) -> None:
        if mallopt := sys.platform == "linux" and getattr(ctypes.CDLL(None), "mallopt", None):
            for setting, value in _MALLOC_SETTINGS.items():
                mallopt(setting, value)
        self.driver.run(self.files, reader, judge, sinks, thread_count(workers))

    def _advance(self, size: int) -> None:
        if self._bar is not None:
            self._bar.update(size)

    def _clear_bar(self) -> None:
        if self._bar is not None:
            self._bar.clear()

    def _complain(self, error: BaseException | str) -> None:
        """Report a problem and go on. Only the first few are shown."""
        self._errors += 1
        if self._errors <= _MOST_MESSAGES + 1:
            self._clear_bar()
            report(error if self._errors <= _MOST_MESSAGES else "further errors are not shown")
