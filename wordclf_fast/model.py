"""A model, which is a set of stages, and its file. docs/file-format.md gives the layout."""

from __future__ import annotations

import json
import math
import struct
import zlib
from dataclasses import astuple, dataclass, fields
from io import BytesIO
from typing import Any

from wordclf_fast._native import kernel
from wordclf_fast.container import Frame, ModelError
from wordclf_fast.stages import Bloom, Common, Language, Listed, require

FRAME = Frame("model", b"WORDCLF\0", 1, 1 << 30)
_LARGEST_SMALL_TABLE = 1 << 16
_LARGEST_HEAD = 1 << 22


@dataclass(frozen=True)
class Model:
    language: Language
    bloom: Bloom | None = None
    listed: Listed | None = None
    common: Common | None = None

    def stages(self) -> dict[str, Any]:
        return {name: stage for name in _STAGES if (stage := getattr(self, name)) is not None}

    def bind(self, engine: kernel.Engine) -> None:
        for stage in self.stages().values():
            stage.bind(engine, self.language)

    def encode(self) -> bytes:
        """Small tables are deflated along with the header, if that shrinks them."""
        small, large = bytearray(), bytearray()

        def place(value: Any) -> Any:
            if not isinstance(value, bytes):
                return value
            shrinks = len(value) <= _LARGEST_SMALL_TABLE and len(zlib.compress(value)) < len(value)
            (small if shrinks else large).extend(value)
            return -len(value) if shrinks else len(value)

        header = {name: [*map(place, astuple(stage))] for name, stage in self.stages().items()}
        text = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode()
        head = _deflate(text + b"\n", bytes(small))
        data = b"".join(FRAME.wrap(struct.pack("<I", len(head)), head, large))
        if len(data) > FRAME.largest:
            raise ValueError(f"the model would be over the limit of {FRAME.largest >> 30} GiB")
        return data

    @classmethod
    def decode(cls, data: bytes) -> Model:
        body = FRAME.unwrap(data)
        try:
            (size,) = struct.unpack_from("<I", body)
            inflater = zlib.decompressobj(-15)
            small = BytesIO(inflater.decompress(body[4 : 4 + size], _LARGEST_HEAD))
            large = BytesIO(body[4 + size :])
            header = json.loads(small.readline())
            model = cls(
                **{
                    name: _decode_stage(_STAGES[name], values, small, large)
                    for name, values in header.items()
                }
            )
            require(inflater.eof and not small.read(1) + large.read(1), "its size")
            require(model.bloom is not None, "its set of stages")
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            raise ModelError(f"the model file is damaged: {error}") from None
        except (struct.error, zlib.error, RecursionError):
            raise ModelError("the model file is damaged: its header cannot be read") from None
        return model


_STAGES: dict[str, Any] = {
    "language": Language,
    "bloom": Bloom,
    "listed": Listed,
    "common": Common,
}


def _deflate(text: bytes, tables: bytes) -> bytes:
    """Text and tables get a Huffman code each."""
    deflater = zlib.compressobj(9, zlib.DEFLATED, -15, 9)
    return b"".join(
        [
            deflater.compress(text),
            deflater.flush(zlib.Z_BLOCK),
            deflater.compress(tables),
            deflater.flush(),
        ]
    )


def _decode_stage(stage: Any, values: list[Any], small: BytesIO, large: BytesIO) -> Any:
    decoded = []
    for field, value in zip(fields(stage), values, strict=True):
        if field.type == "bytes":
            table = (small if value < 0 else large).read(abs(value))
            require(len(table) == abs(value), f"the size of {field.name}")
            value = table
        require(type(value).__name__ == field.type, f"the type of {field.name}")
        require(field.type != "float" or math.isfinite(value), field.name)
        decoded.append(value)
    return stage(*decoded)
