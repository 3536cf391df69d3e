"""Running text, where a document is a file, a page or a line, in memory that does not grow."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, NamedTuple

import numpy as np

from wordclf_fast._native import kernel, text_lines
from wordclf_fast.engine.packed import Packed
from wordclf_fast.readers import markup
from wordclf_fast.readers.batches.batch import Batch, StoredRows, in_batches
from wordclf_fast.readers.batches.columns import Columns, Mask
from wordclf_fast.readers.files import (
    Bounds,
    Input,
    after_last_line,
    count_lines,
    encoding_problem,
    invalid_lines,
    line_bounds,
    take,
)
from wordclf_fast.readers.items import refuse_whole_json
from wordclf_fast.readers.streams import BLOCK

PIECE = 2 << 20
_OVERLAP = 1 << 17  # twice the longest stretch of a token that the kernel looks at
_JSON_LINES = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{"[^\r\n]*\}[ \t]*(?:[\r\n]|\Z)')


class Unit(NamedTuple):
    """How documents end."""

    first_end: re.Pattern[bytes]
    after_last: Callable[[bytearray, int], int]
    bounds: Callable[[bytes], Bounds]


def _page_bounds(data: bytes) -> Bounds:
    """White space after the last form feed is no page."""
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\f")) + 1
    rest = [len(data)] if data[data.rfind(b"\f") + 1 :].strip() else []
    return np.concatenate([[0], ends, rest]).astype(np.int32)


LINES = Unit(re.compile(rb"\r\n?|\n"), after_last_line, line_bounds)
PAGES = Unit(re.compile(rb"\f"), lambda data, start: data.rfind(b"\f", start) + 1, _page_bounds)
_ENDS = {None: (b"", Batch.separators), LINES: (b"\n", Batch.separators), PAGES: (b"", b"\f")}


class Documents(StoredRows):
    """Lines or pages. A line with a bad byte is not judged, but a page is, as the rest is good."""

    def __init__(self, splitter: _Splitter, data: bytes, bounds: Bounds) -> None:
        super().__init__(splitter.source, splitter.number, data, bounds)
        self.unit, self.line = splitter.unit, splitter.line
        self.ending, self.separators = _ENDS[self.unit]

    def parse(self) -> None:
        data, bounds = self.data, self.bounds
        self.fields = [Packed(data, bounds)]
        is_lines = self.unit is LINES
        self.is_record = text_lines.filled(data, bounds) | (not is_lines)
        self.is_judged = self.is_record.copy()
        if bad := invalid_lines(text := data[bounds[0] : bounds[-1]]):
            rows = np.searchsorted(bounds, bounds[0] + line_bounds(text)[bad], "right") - 1
            self.is_judged[rows] = not is_lines
            cause = encoding_problem(self.source.encoding)
            for row, line in zip(rows.tolist(), bad, strict=True):
                self.problems.setdefault(row, (self.line + line, cause))


class _LongDocument:
    """What the pieces of one document share."""

    def __init__(self) -> None:
        self.opening: bytes | None = None  # the first piece
        self.copy: IO[bytes] | None = None  # of all of them, as they are to be printed
        self.problems: list[tuple[int, str]] = []


class Piece(Batch):
    """One row: a whole file, or a piece of a long file, page or line. Only the last is a record."""

    def __init__(self, splitter: _Splitter, data: bytes, is_last: bool) -> None:
        super().__init__(splitter.source, splitter.number, len(data))
        self.document, self.line, self.is_last = splitter.document, splitter.line, is_last
        self.ending, self.separators = _ENDS[splitter.unit]
        self.is_piece = splitter.in_pieces or not is_last
        self.text = splitter.overlap + data
        self.overlap = len(splitter.overlap)  # how much of the text the piece before has had too

    def parse(self) -> None:
        self.fields = [[self.text]]
        self.is_record, self.is_judged = np.full((2, 1), self.is_last)
        if bad := invalid_lines(self.text[self.overlap :]):
            self.document.problems.append(
                (self.line + bad[0], encoding_problem(self.source.encoding))
            )

    def reported_problems(self) -> list[tuple[int, str]]:
        return sorted(self.document.problems)[: self.is_last]

    def as_text(self, chosen: Mask, added: Columns) -> Iterator[bytes]:
        if chosen[0] and self.document.copy:
            with self.document.copy as copy:
                copy.seek(0)
                yield from iter(partial(copy.read, BLOCK), b"")


def text_batches(source: Input, unit: Unit | None, with_originals: bool) -> Iterator[Batch]:
    """Each line or page of a file, or with no unit all of it. Of markup, only the text."""
    return _Splitter(source, unit, with_originals).batches()


def next_piece(text: bytearray | memoryview, most: int) -> tuple[int, int]:
    """The size of a long text's first piece, and how much of its end the next one must repeat.

    It ends between words if there is such a place. If not, the repeat keeps every token whole.
    """
    if (size := kernel.last_cut(memoryview(text)[:most])) >= most // 2:
        return size, 0
    size = most
    while size > most - 4 and (
        text[size] & 0xC0 == 0x80 or [*text[size - 1 : size + 1]] == [*b"\r\n"]
    ):
        size -= 1  # not within a character or a CRLF
    return size, min(size, _OVERLAP)


class _Splitter:
    """Gives whole documents as they arrive, and a long one in pieces that no read's size moves."""

    def __init__(self, source: Input, unit: Unit | None, with_originals: bool) -> None:
        self.source, self.unit, self.with_originals = source, unit, with_originals
        self.held, self.overlap, self.document = bytearray(), b"", _LongDocument()
        self.line, self.number = 1, 1 if unit else 0
        self.prints_markup = False

    @property
    def in_pieces(self) -> bool:
        return self.document.opening is not None

    def batches(self) -> Iterator[Batch]:
        text_of, blocks = markup.recognise(self.source)
        if text_of:
            self.prints_markup = not self.unit
            blocks = text_of(map(self.keep, blocks) if self.prints_markup else blocks)
        try:
            for block in blocks:
                yield from self.add(block)
        except (OSError, ValueError):  # give what came before the damage, but no half of a line
            if self.in_pieces or (self.held and self.unit is not LINES):
                yield from self.end()
            raise
        yield from self.end()

    def keep(self, data: bytes) -> bytes:
        if self.with_originals:
            from tempfile import SpooledTemporaryFile

            self.document.copy = self.document.copy or SpooledTemporaryFile(PIECE)  # noqa: SIM115
            self.document.copy.write(data)
        return data

    def add(self, block: bytes) -> Iterator[Batch]:
        held, unit = self.held, self.unit
        start = max(len(held) - 1, 0)
        held += block
        if not (unit and unit.after_last(held, start)):
            yield from self.early_pieces(0)
            return
        end = unit.first_end.search(held, start)
        if end and (self.in_pieces or end.end() > PIECE + 1):
            yield from self.last_pieces(len(held) - end.end())
        if cut := unit.after_last(held, 0):
            yield from self.whole(unit, take(held, cut))

    def end(self) -> Iterator[Batch]:
        if self.in_pieces or not self.unit:
            yield from self.last_pieces(0)
        else:
            yield from self.whole(self.unit, take(self.held, len(self.held)))

    def whole(self, unit: Unit, data: bytes) -> Iterator[Batch]:
        for _, bounds in in_batches(unit.bounds(data)):
            yield Documents(self, data, bounds)
            self.number += len(bounds) - 1
            self.line += count_lines(memoryview(data)[bounds[0] : bounds[-1]])

    def early_pieces(self, after: int) -> Iterator[Batch]:
        """Of the held text, less the bytes ``after`` the document. Its last may be half a CRLF."""
        while len(self.held) - after > PIECE + 1:
            yield self.piece(*next_piece(self.held, PIECE), is_last=False)

    def last_pieces(self, after: int) -> Iterator[Batch]:
        yield from self.early_pieces(after)
        yield self.piece(len(self.held) - after, 0, is_last=True)
        self.number += bool(self.unit)
        self.document = _LongDocument()

    def piece(self, size: int, repeated: int, is_last: bool) -> Batch:
        data = take(self.held, size)
        if not (self.unit or self.in_pieces):
            self.refuse_json(data)
        if not self.prints_markup:
            self.keep(data)
        piece = Piece(self, data, is_last)
        self.document.opening = self.document.opening or data
        self.overlap, self.line = data[size - repeated :], self.line + count_lines(data)
        return piece

    def refuse_json(self, start: bytes) -> None:
        try:
            refuse_whole_json(start, name := self.source.name)
            if _JSON_LINES.match(start):
                raise ValueError(f"{name} is JSON Lines: name the text's field with --field")
        except ValueError:
            self.held.clear()  # or it would be given as the text before some damage
            raise
