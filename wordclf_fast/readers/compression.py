"""gzip, bzip2, xz and Zstandard, through the standard library."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

_ZSTANDARD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
# By suffix: the module that reads and writes it, and how its files start.
COMPRESSIONS = {
    ".gz": ("gzip", re.compile(rb"\x1f\x8b")),
    ".bz2": ("bz2", re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P)")),
    ".xz": ("lzma", re.compile(rb"\xfd7zXZ\0")),
    ".zst": (_ZSTANDARD, re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")),
}
_FEED = 1 << 16  # bytes given at a time: a decompressor copies what is left when its stream ends


def import_extra(module: str, purpose: str) -> ModuleType:
    """Import a module of the `files` extra, or say how to get it."""
    try:
        return import_module(module)
    except ImportError:
        raise ImportError(f"{purpose} needs: pip install 'wordclf_fast[files]'") from None


def compression_for(suffix: str) -> ModuleType:
    """The module whose ``open`` writes files with this suffix."""
    module, _ = COMPRESSIONS[suffix]
    return import_extra(module, "Zstandard") if module == _ZSTANDARD else import_module(module)


def compression_of(head: bytes) -> str | None:
    """The suffix for the compression of a file that starts so."""
    return next((key for key, (_, magic) in COMPRESSIONS.items() if magic.match(head)), None)


def decompress(suffix: str, blocks: Iterable[bytes], most: int) -> Iterator[bytes]:
    """What has arrived, ``most`` bytes at a time, of joined streams with any NULs between them.

    The modules' own files stop at such padding, and pass over a later stream that starts badly.
    """
    stream: Any = None
    for block in blocks:
        for start in range(0, len(block), _FEED):
            data, is_full = block[start : start + _FEED], False
            while is_full or (data := data if stream else data.lstrip(b"\0")):
                stream = stream or _decompressor(suffix)
                yield (output := stream.decompress(data, most))
                data, is_full = getattr(stream, "unconsumed_tail", b""), len(output) == most
                if stream.eof:
                    stream, data, is_full = None, stream.unused_data, False
    if stream:
        raise EOFError("the compressed stream has no end")


def _decompressor(suffix: str) -> Any:
    if suffix == ".gz":
        return import_module("zlib").decompressobj(wbits=31)
    module = compression_for(suffix)
    if suffix == ".zst":  # the widest window, as `zstd --long=31` makes
        return module.ZstdDecompressor(options={module.DecompressionParameter.window_log_max: 31})
    return module.BZ2Decompressor() if suffix == ".bz2" else module.LZMADecompressor()
