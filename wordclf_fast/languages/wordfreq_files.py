"""Read wordfreq's data files.

Its own calls decode a whole list at once and keep it for good, and its Chinese module needs jieba.
"""

from __future__ import annotations

import gzip
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple


class Band(NamedTuple):
    """Words that are equally common: each comes ``10 ** zipf`` times in a billion."""

    zipf: float
    words: list[str]


def data_folder() -> Path:
    spec = find_spec("wordfreq")
    if spec is None or spec.origin is None:
        raise ImportError("ready languages need wordfreq: pip install 'wordclf_fast[languages]'")
    return Path(spec.origin).with_name("data")


def read_list(code: str) -> Iterator[Band]:
    """The longest list of a language, commonest words first. It is decoded as it is asked for."""
    large = data_folder() / f"large_{code}.msgpack.gz"
    with gzip.open(
        large if large.exists() else large.with_name(f"small_{code}.msgpack.gz")
    ) as file:
        values = _unpacker(file)
        values.read_array_header()
        values.skip()  # the format's name and version
        for centibels, words in enumerate(values):
            if words:
                yield Band(9 - centibels / 100, words)


def read_simplified() -> dict[str, str]:
    """The simplified form of each traditional Chinese character."""
    with gzip.open(data_folder() / "_chinese_mapping.msgpack.gz") as file:
        return {chr(point): simplified for point, simplified in _unpacker(file).unpack().items()}


def _unpacker(file: gzip.GzipFile) -> Any:
    import msgpack  # wordfreq requires it

    return msgpack.Unpacker(file, read_size=1 << 16, strict_map_key=False)
