"""Running text, where a document is a file, a page or a line, in memory that does not grow."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, NamedTuple

import numpy as np

from wordclf_fast._native import kernel, score_lines
from wordclf_fast.engine.packed import Packed
from wordclf_fast.readers import markup
from wordclf_fast.readers.corpora.documents import (
    Bounds,
    Documents,
    Pending,
    in_batches,
    line_bounds,
    line_ends,
)
from wordclf_fast.readers.files import (
    Input,
    after_last_line,
    encoding_problem,
    invalid_lines,
)

PART = 2 << 20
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


def text_documents(source: Input, unit: Unit | None, with_originals: bool) -> Iterator[Pending]:
    """Each line or page of a file, or with no unit all of it. Of ALTO and hOCR, only the text."""
    return _Splitter(source, unit, with_originals).documents()


class _Splitter:
    """Gives whole documents as they arrive, and a long one in parts.

    The parts end at the same places however the reads fall, and between words if there is such a
    place. If not, the next part starts by repeating the end of this one, so that no token is lost.
    """

    def __init__(self, source: Input, unit: Unit | None, with_originals: bool) -> None:
        self.source, self.unit, self.with_originals = source, unit, with_originals
        self.held = bytearray()
        self.line, self.number = 1, 1 if unit else 0
        self.is_markup = self.in_parts = False
        self.overlap = b""
        self.copy: IO[bytes] | None = None

    def documents(self) -> Iterator[Pending]:
        text_of, blocks = markup.recognise(self.source)
        if text_of:
            self.is_markup = not self.unit
            blocks = text_of(self.copied(blocks) if self.is_markup else blocks)
        try:
            for block in blocks:
                yield from self.add(block)
        except (OSError, ValueError):  # give what came before the damage, but no part of a line
            if self.in_parts or (self.held and self.unit is not LINES):
                yield from self.end()
            raise
        yield from self.end()

    def copied(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.keep(block)
            yield block

    def keep(self, data: bytes) -> None:
        if self.with_originals:
            from tempfile import SpooledTemporaryFile

            self.copy = self.copy or SpooledTemporaryFile(PART)  # noqa: SIM115 - its reader closes it
            self.copy.write(data)

    def add(self, block: bytes) -> Iterator[Pending]:
        held, unit = self.held, self.unit
        start = max(len(held) - 1, 0)
        held += block
        if not (unit and unit.after_last(held, start)):
            while len(held) > PART + 1:  # the last byte may be a CR that ends the line
                yield self.first_part()
            return
        end = unit.first_end.search(held, start)
        if end and (self.in_parts or end.end() > PART + 1):
            yield from self.last_parts(end.end())
        if cut := unit.after_last(held, 0):
            yield from self.whole(unit, self.take(cut))

    def end(self) -> Iterator[Pending]:
        if self.in_parts or not self.unit:
            yield from self.last_parts(len(self.held))
        else:
            yield from self.whole(self.unit, self.take(len(self.held)))

    def take(self, size: int) -> bytes:
        data = bytes(memoryview(self.held)[:size])
        del self.held[:size]
        return data

    def whole(self, unit: Unit, data: bytes) -> Iterator[Pending]:
        for _, bounds in in_batches(unit.bounds(data)):
            yield partial(_batch, data, bounds, self.number, self.line, unit, self.source.encoding)
            self.number += len(bounds) - 1
            self.line += (
                len(bounds) - 1 if unit is LINES else line_ends(data[bounds[0] : bounds[-1]])
            )

    def last_parts(self, end: int) -> Iterator[Pending]:
        after = len(self.held) - end
        while len(self.held) - after > PART + 1:
            yield self.first_part()
        yield self.part(len(self.held) - after, False)
        self.number += bool(self.unit)
        self.overlap, self.copy = b"", None

    def first_part(self) -> Pending:
        size = kernel.last_cut(memoryview(self.held)[:PART])
        must_overlap = size < PART // 2
        if must_overlap:
            size = PART
            while size > PART - 4 and _is_inside(self.held, size):
                size -= 1
        overlap = bytes(self.held[size - _OVERLAP : size]) if must_overlap else b""
        part, self.overlap = self.part(size, True), overlap
        return part

    def part(self, size: int, unfinished: bool) -> Pending:
        data = self.take(size)
        if not (self.unit or self.in_parts) and _JSON_LINES.match(data):
            self.held.clear()
            raise ValueError(
                f"{self.source.name} is JSON Lines: name the text's field with --field"
            )
        if not self.is_markup:
            self.keep(data)
        found = Documents([self.overlap + data], np.ones(1, bool), self.number, copy=self.copy)
        found.unfinished, found.overlap = unfinished, self.overlap
        line, encoding = self.line, self.source.encoding
        self.in_parts = unfinished
        self.line += line_ends(data)

        def checked() -> Documents:
            if bad := _bad_lines(data):
                found.problems[0] = line + bad[0], encoding_problem(encoding)
            return found

        return checked


def _is_inside(data: bytearray, at: int) -> bool:
    """Whether a cut here would split a character, or a CRLF."""
    return data[at] & 0xC0 == 0x80 or data[at - 1 : at + 1] == b"\r\n"


def _bad_lines(data: bytes) -> list[int]:
    return [] if score_lines.is_utf8(data) else invalid_lines(data)


def _batch(
    data: bytes, bounds: Bounds, first: int, line: int, unit: Unit, encoding: str
) -> Documents:
    """A line with a bad byte is not scored. A page is, since the rest of it is good."""
    scored = score_lines.filled(data, bounds) if unit is LINES else np.ones(len(bounds) - 1, bool)
    found = Documents(Packed(data, bounds), scored, first, data, bounds)
    text = data[bounds[0] : bounds[-1]]
    if bad := _bad_lines(text):
        rows = np.searchsorted(bounds, bounds[0] + line_bounds(text)[bad], "right") - 1
        for row, bad_line in zip(rows.tolist(), bad, strict=True):
            found.problems.setdefault(row, (line + bad_line, encoding_problem(encoding)))
            scored[row] = unit is PAGES
    return found
