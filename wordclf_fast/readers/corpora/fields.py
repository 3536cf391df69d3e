"""One field of each record of a JSON Lines or Parquet file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from wordclf_fast._native import json_lines
from wordclf_fast.engine.packed import Packed
from wordclf_fast.readers.corpora.documents import (
    Bounds,
    Documents,
    Pending,
    in_batches,
    line_bounds,
)
from wordclf_fast.readers.files import Input, encoding_problem, is_valid
from wordclf_fast.readers.records import field_of

_LONGEST_RECORD = 1 << 30
_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*(?:\{|\Z)")


def json_documents(source: Input, path: str) -> Iterator[Pending]:
    """The text at a dotted path in each line's record."""
    line = 1
    for piece in source.pieces(_LONGEST_RECORD):
        if line == 1 and _ARRAY.match(source.head):
            raise ValueError(f"{source.name} is a JSON array, not one object a line")
        bounds = line_bounds(piece)
        for row, some in in_batches(bounds):
            yield partial(_parse, piece, some, line + row, path, source.encoding)
        line += len(bounds) - 1


def _parse(piece: bytes, bounds: Bounds, first: int, path: str, encoding: str) -> Documents:
    data = np.empty(bounds[-1] - bounds[0] + json_lines.SLACK, np.uint8)
    offsets, states = np.empty_like(bounds), np.empty(len(bounds) - 1, np.uint8)
    json_lines.extract(piece, bounds, path.encode("utf-8", "replace"), data, offsets, states)
    packed = Packed(data, offsets)
    found = Documents(packed, states != json_lines.State.BLANK, first, piece, bounds)
    if declined := np.flatnonzero(states == json_lines.State.DECLINED).tolist():
        found.texts = texts = packed.tolist()
        for row in declined:
            record = piece[bounds[row] : bounds[row + 1]]
            try:
                if not is_valid(record):
                    raise ValueError(encoding_problem(encoding))
                texts[row] = field_of(record, path)
            except ValueError as error:
                found.scored[row] = False
                found.problems[row] = first + row, str(error)
    return found


def parquet_documents(source: Input, path: str, with_originals: bool) -> Iterator[Pending]:
    """The text at a dotted path in each row. The originals are the rows as JSON Lines."""
    from wordclf_fast.readers import parquet

    first = 1
    for texts, rows in parquet.batches(source, path, whole_rows=with_originals):
        data = parquet.json_lines(rows, source.name) if with_originals else b""
        yield partial(Documents, texts, np.ones(len(texts), bool), first, data, line_bounds(data))
        first += len(texts)
