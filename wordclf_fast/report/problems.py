"""What a page must own up to: broken records, and files that could not be read."""

from __future__ import annotations

from collections.abc import Sequence

from wordclf_fast.engine.workers import Finish
from wordclf_fast.readers.batches.batch import Batch
from wordclf_fast.readers.files import Input
from wordclf_fast.readers.streams import name_of
from wordclf_fast.records.driver import Results, Sink

_MOST_LISTED = 20


class Problems(Sink):
    def __init__(self, files: Sequence[str]) -> None:
        self.broken_count = 0
        self.first_broken: list[tuple[str, int, str]] = []  # file, line and cause
        self._unread = dict.fromkeys(map(name_of, files))

    def prepare(self, batch: Batch, results: Results) -> Finish:
        def add() -> None:
            found = batch.reported_problems()
            self.broken_count += len(found)
            room = _MOST_LISTED - len(self.first_broken)
            self.first_broken += [(batch.source.name, *problem) for problem in found[:room]]

        return add

    def end_file(self, source: Input) -> None:
        self._unread.pop(source.name, None)

    @property
    def unread_count(self) -> int:
        """Of the files that were refused, or that could be read only in part."""
        return len(self._unread)

    @property
    def first_unread(self) -> list[str]:
        return list(self._unread)[:_MOST_LISTED]
