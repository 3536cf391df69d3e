"""A model, which is a set of stages, and its file. docs/file-format.md gives the layout."""

from __future__ import annotations

import json
import math
import struct
import zlib
from dataclasses import astuple, dataclass, fields
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel
from wordclf_fast.model.frame import Frame, ModelError
from wordclf_fast.model.recipe import Recipe
from wordclf_fast.model.stages.affixes import Key
from wordclf_fast.model.stages.akimov import Shape, Votes
from wordclf_fast.model.stages.base import ACCEPTED, FIRST_GRADE, LISTED, NO_VALUE, require
from wordclf_fast.model.stages.language import Language
from wordclf_fast.model.stages.ribbon import Calibration, Ribbon, Scorer
from wordclf_fast.model.stages.words import Bloom, Common, Listed

FRAME = Frame("model", b"WORDCLF\0", 1, 1 << 30)
_LARGEST_SMALL_TABLE = 1 << 16
_LARGEST_HEAD = 1 << 22


@dataclass(frozen=True)
class Model:
    language: Language
    bloom: Bloom | None = None
    key: Key | None = None
    scorer: Scorer | None = None
    ribbon: Ribbon | None = None
    shape: Shape | None = None
    votes: Votes | None = None
    calibration: Calibration | None = None
    recipe: Recipe | None = None
    listed: Listed | None = None
    common: Common | None = None

    def stages(self) -> dict[str, Any]:
        return {name: stage for name in _STAGES if (stage := getattr(self, name)) is not None}

    def bind(self, engine: kernel.Engine) -> None:
        for stage in self.stages().values():
            if hasattr(stage, "bind"):
                stage.bind(engine, self.language)

    def likelihood_ratios(self) -> NDArray[np.float64]:
        """P(code | word) / P(code | non-word), for each evidence code."""
        ratios = np.zeros(256)
        ratios[[NO_VALUE, LISTED]] = np.nan, np.inf
        if self.bloom:
            ratios[ACCEPTED] = 1 / self.bloom.error_rate
        if self.calibration:
            graded = self.calibration.ratios
            ratios[FIRST_GRADE : FIRST_GRADE + len(graded)] = graded
        return ratios

    def encode(self) -> bytes:
        """Small tables are deflated along with the header, if that shrinks them."""
        small: list[bytes] = []
        large: list[bytes] = []

        def place(value: Any) -> Any:
            if not isinstance(value, bytes):
                return value
            shrinks = len(value) <= _LARGEST_SMALL_TABLE and len(zlib.compress(value)) < len(value)
            (small if shrinks else large).append(value)
            return -len(value) if shrinks else len(value)

        header = {name: [*map(place, astuple(stage))] for name, stage in self.stages().items()}
        text = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode()
        head = _deflate([text + b"\n", *small])
        data = b"".join(FRAME.wrap(struct.pack("<I", len(head)), head, *large))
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
            require(set(header) - _OPTIONAL in _KINDS, "its set of stages")
            if model.key:
                model.key.rules(model.language)
            if model.scorer:
                sizes = (0, len(model.language.log_odds))
                require(len(model.scorer.bigrams) in sizes, "the scorer's bigram table")
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            raise ModelError(f"the model file is damaged: {error}") from None
        except (struct.error, zlib.error, RecursionError):
            raise ModelError("the model file is damaged: its header cannot be read") from None
        return model


_STAGES: dict[str, Any] = {
    "language": Language,
    "bloom": Bloom,
    "key": Key,
    "scorer": Scorer,
    "ribbon": Ribbon,
    "shape": Shape,
    "votes": Votes,
    "calibration": Calibration,
    "recipe": Recipe,
    "listed": Listed,
    "common": Common,
}
_OPTIONAL = {"language", "recipe", "listed", "common"}
_KINDS = (
    {"bloom"},
    {"key", "scorer", "ribbon", "calibration"},
    {"key", "shape", "votes", "calibration"},
)


def _deflate(parts: list[bytes]) -> bytes:
    """A part that is long enough to pay for one gets a Huffman code of its own."""
    deflater = zlib.compressobj(9, zlib.DEFLATED, -15, 9, zlib.Z_FILTERED)
    ends = (
        deflater.compress(part) + deflater.flush(zlib.Z_BLOCK * (len(part) > 200)) for part in parts
    )
    return b"".join(ends) + deflater.flush()


def _decode_stage(stage: Any, values: list[Any], small: BytesIO, large: BytesIO) -> Any:
    decoded = []
    for field, value in zip(fields(stage), values, strict=True):
        if field.type == "bytes":
            table = (small if value < 0 else large).read(abs(value))
            require(len(table) == abs(value), f"the size of {field.name}")
            value = table
        require(type(value).__name__ == field.type, f"the type of {field.name}")
        require(field.type != "float" or math.isfinite(value), field.name)
        decoded.append(value.encode().decode() if field.type == "str" else value)  # no surrogates
    return stage(*decoded)
