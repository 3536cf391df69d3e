"""Read wordfreq's data files.

Its own calls decode a whole list at once and keep it for good, and its Chinese module needs jieba.
"""

from __future__ import annotations

import gzip
import io
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native.wordfreq_lists import take_words
from wordclf_fast.engine.packed import Packed, from_sizes

_PIECE_BYTES = 1 << 17  # decompressed at a time, so that they stay in the cache

ZIPF_OF_BAND = 9 - np.arange(901) / 100
"""A band's words are equally common: each comes ``10 ** zipf`` times in a billion."""


def data_folder() -> Path:
    spec = find_spec("wordfreq")
    if spec is None or spec.origin is None:
        raise ImportError("ready languages need wordfreq: pip install 'wordclf_fast[languages]'")
    return Path(spec.origin).with_name("data")


def read_list(
    code: str, classes: bytes, shortest: NDArray[np.uint8], bands_with_digits: int
) -> tuple[Packed, NDArray[np.int32]]:
    """The words of a language's longest list, commonest first, and their bands.

    ``shortest`` has the least length for each band, and the list is read no further than it goes.
    """
    large = data_folder() / f"large_{code}.msgpack.gz"
    with gzip.open(
        large if large.exists() else large.with_name(f"small_{code}.msgpack.gz")
    ) as file:
        header = _unpacker(io.BytesIO(rest := file.read(_PIECE_BYTES)))
        header.read_array_header()
        header.skip()  # the format's name and version
        rest, band, pieces = rest[header.tell() :], -1, []
        while True:
            *words, band, used = take_words(rest, band, shortest, bands_with_digits, classes)
            pieces.append(words)
            if band >= len(shortest) or not (more := file.read(_PIECE_BYTES)):
                break
            rest = rest[used:] + more
    utf8, sizes, bands = map(np.concatenate, zip(*pieces, strict=True))
    return from_sizes(utf8, sizes), bands


def read_simplified() -> dict[str, str]:
    """The simplified form of each traditional Chinese character."""
    with gzip.open(data_folder() / "_chinese_mapping.msgpack.gz") as file:
        return {chr(point): simplified for point, simplified in _unpacker(file).unpack().items()}


def _unpacker(file: io.BufferedIOBase) -> Any:
    import msgpack  # wordfreq requires it

    return msgpack.Unpacker(file, read_size=1 << 16, strict_map_key=False)
