"""Some fields of each record of a JSON Lines file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from wordclf_fast._native import json_lines, row_text, text_lines
from wordclf_fast._native.json_lines import State
from wordclf_fast.engine.inputs import Words
from wordclf_fast.engine.packed import Packed
from wordclf_fast.readers.batches.batch import Batch, Format, StoredRows, in_batches
from wordclf_fast.readers.batches.columns import Columns, Mask, as_json
from wordclf_fast.readers.dotted import DottedPath
from wordclf_fast.readers.files import Bounds, Input, Lookahead, encoding_problem
from wordclf_fast.readers.items import refuse_whole_json
from wordclf_fast.readers.streams import BLOCK

_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")


def json_batches(source: Input, text: Lookahead, paths: Sequence[DottedPath]) -> Iterator[Batch]:
    # The first batch settles the names of added fields, so a small file must be just one,
    # even if its last line has no end.
    if 0 < text.hold_next() < BLOCK and source.is_within_line:
        text.hold_next()
    line = 1
    for piece in text:
        if line == 1:
            refuse_whole_json(piece, source.name)
        bounds = source.bounds_of(piece)
        for row, some in in_batches(bounds):
            yield JsonLines(source, line + row, piece, some, paths)
        line += len(bounds) - 1


class JsonLines(StoredRows):
    format = Format.JSON

    def __init__(
        self, source: Input, first: int, data: bytes, bounds: Bounds, paths: Sequence[DottedPath]
    ) -> None:
        super().__init__(source, first, data, bounds)
        self.paths = paths
        self._has_any: dict[tuple[str, ...], Mask] = {}  # a judge and each sink may all ask

    def parse(self) -> None:
        self.is_judged = np.ones(len(self.bounds) - 1, bool)
        self.fields = list(map(self._field, self.paths))

    def _field(self, path: DottedPath) -> Words:
        found = json_lines.extract(self.data, self.bounds, path.choices)
        texts, offsets, states, self._braces = found  # where each record has its last one
        packed = Packed(texts, offsets, states == State.NULL_VALUE)
        self.is_record = states != State.BLANK
        self.is_judged &= self.is_record
        loosely_named = {}
        for row in np.flatnonzero(self.is_judged & (states > State.NULL_VALUE)).tolist():
            record = self.data[self.bounds[row] : self.bounds[row + 1]]
            try:
                if states[row] == State.INVALID:
                    raise ValueError(self._fault(record, self._braces[row] - self.bounds[row]))
                loosely_named[row] = _text_at(record, path)
            except ValueError as error:
                self.mark_broken(row, str(error))
        if loosely_named:
            return [loosely_named.get(row, text) for row, text in enumerate(packed.tolist())]
        return packed

    def _fault(self, record: bytes, at: int) -> str:
        if not text_lines.is_utf8(record):
            return encoding_problem(self.source.encoding)
        if _ARRAY.match(record):
            return "the record is a JSON array, not an object"
        return f"not valid JSON, or no object (at byte {at + 1})"

    def has_any(self, names: Sequence[str]) -> Mask:
        if (keys := tuple(names)) not in self._has_any:
            choices = [[(key, 1) for key in keys]]
            _, _, states, _ = json_lines.extract(self.data, self.bounds, choices)
            self._has_any[keys] = states < State.NO_FIELD
        return self._has_any[keys]

    def as_text(self, chosen: Mask, added: Columns) -> Iterable[bytes | memoryview]:
        """An added field comes last, and takes the place of any that has its name."""
        if not added:
            return super().as_text(chosen, added)
        data, bounds, braces = self.data, self.bounds, self._braces
        if (replaced := self.has_any(list(added)) & self.is_judged & chosen).any():
            records = [data[start:end] for start, end in pairwise(bounds.tolist())]
            for row in np.flatnonzero(replaced).tolist():
                records[row] = _without(records[row], added)
            data, bounds = b"".join(records), np.cumsum([0, *map(len, records)], dtype=np.int32)
            braces = braces + bounds[1:] - self.bounds[1:]
        starts, ends = (data, bounds[:-1], braces), (data, braces, bounds[1:])
        return [row_text.join([starts, *as_json(added, b","), ends], chosen, ~self.is_judged)]


def _text_at(record: bytes, path: DottedPath) -> bytes | None:
    """The string or null at a path in a valid record, even if the keys differ in case."""

    def members_of(member: Any) -> Iterable[tuple[str, Any]] | None:
        _, _, value, _, _ = member
        if record.startswith(b"null", value):
            return None
        return [(inner[0], inner) for inner in json_lines.members(record, value)]

    try:
        _, _, value, _, text = path.follow(("", 0, record.index(b"{"), 0, None), members_of)[-1]
    except ValueError as error:
        raise ValueError(f"the record has {error}") from None
    if text is None and not record.startswith(b"null", value):
        raise ValueError(f"the field {path.text!r} is not a string")
    return text


def _without(record: bytes, keys: Columns) -> bytes:
    """A valid record less these members. It must have another."""
    members = json_lines.members(record, record.index(b"{"))
    others = [record[start:end] for key, start, _, end, _ in members if key not in keys]
    return record[: members[0][1]] + b",".join(others) + record[members[-1][3] :]
