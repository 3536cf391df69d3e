"""A model to and from its file. docs/file-format.md gives the layout."""

from __future__ import annotations

import json
import math
import struct
import zlib
from dataclasses import MISSING, fields
from io import BytesIO
from typing import Any

from wordclf_fast.model.frame import VERSION, Frame, ModelError, too_new, version_of
from wordclf_fast.model.migration import Header, migrate
from wordclf_fast.model.model import STAGES, Model, stage_class
from wordclf_fast.model.stages.base import require

FRAME = Frame("model", b"WORDCLF\0", 1 << 30)
_LARGEST_SMALL_TABLE = 1 << 16  # a larger one would slow loading more than it shrinks the file
_LARGEST_HEAD = 1 << 22  # so that a small file cannot inflate without bound
_WORTH_OWN_CODE = 200  # from this many bytes, a table shrinks with a Huffman code of its own


def encode(model: Model) -> bytes:
    """Small tables are deflated along with the header, if that shrinks them."""
    small: list[bytes] = []
    large: list[bytes] = []

    def place(value: Any) -> Any:
        if not isinstance(value, bytes):
            return value
        shrinks = len(value) <= _LARGEST_SMALL_TABLE and len(zlib.compress(value)) < len(value)
        (small if shrinks else large).append(value)
        return [-len(value) if shrinks else len(value)]

    header = {
        name: {
            field.name: place(value)
            for field in fields(stage)
            if (value := getattr(stage, field.name)) != field.default
        }
        for name, stage in model.stages().items()
    }
    text = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode()
    head = _deflate([text + b"\n", *small])
    data = b"".join(FRAME.wrap(struct.pack("<I", len(head)), head, *large))
    if len(data) > FRAME.largest:
        raise ValueError(f"the model would be over the limit of {FRAME.largest >> 30} GiB")
    return data


def decode(data: bytes) -> Model:
    """Read a file of any released version, and check all that the kernel will trust."""
    body = FRAME.unwrap(data)
    try:
        header = _read_header(body, version_of(data))
        model = Model.of({name: _stage(name, values) for name, values in header.items()})
        model.check()
    except ModelError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise ModelError(f"the model file is damaged: {error}") from None
    except (struct.error, zlib.error, RecursionError):
        raise ModelError("the model file is damaged: its header cannot be read") from None
    return model


def _deflate(pieces: list[bytes]) -> bytes:
    deflater = zlib.compressobj(9, zlib.DEFLATED, -zlib.MAX_WBITS, 9, zlib.Z_FILTERED)
    ends = (
        deflater.compress(piece) + deflater.flush(zlib.Z_BLOCK * (len(piece) > _WORTH_OWN_CODE))
        for piece in pieces
    )
    return b"".join(ends) + deflater.flush()


def _read_header(body: memoryview, version: int) -> Header:
    """Each stage's fields, with the tables in place of their sizes."""
    (head_size,) = struct.unpack_from("<I", body)
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    small = BytesIO(inflater.decompress(body[4 : 4 + head_size], _LARGEST_HEAD))
    large = body[4 + head_size :]

    def take_table(size: int) -> bytes:
        nonlocal large
        if size < 0:
            table = small.read(-size)
        else:
            table, large = bytes(large[:size]), large[size:]
        require(len(table) == abs(size), "a table's size")
        return table

    stored = json.loads(small.readline())
    if version < VERSION:
        header = migrate(stored, take_table)
    else:
        header = {
            name: {
                field: take_table(*value) if isinstance(value, list) else value
                for field, value in values.items()
            }
            for name, values in stored.items()
        }
    require(inflater.eof and not small.read(1) and not large, "its size")
    return header


def _stage(name: str, values: dict[str, Any]) -> Any:
    if name not in STAGES:
        raise too_new(f"a stage named {name!r}")
    known = {field.name: field for field in fields(stage_class(name))}
    for field, value in values.items():
        if field not in known:
            raise too_new(f"a field named {field!r} in its {name} stage")
        require(type(value).__name__ == known[field].type, f"the type of {field}")
        require(not isinstance(value, float) or math.isfinite(value), field)
        if isinstance(value, str):
            value.encode()  # refuses lone surrogates
    for field in known.keys() - values.keys():
        if known[field].default is MISSING:
            raise ValueError(f"its {name} stage lacks {field}")
    return stage_class(name)(**values)
