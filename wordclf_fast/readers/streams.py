"""Files, folders and pipes as blocks of bytes, decompressed, with their format known."""

from __future__ import annotations

import glob
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from itertools import chain
from types import ModuleType

from wordclf_fast.model.frame import StrPath

STANDARD_INPUT = "-"
BLOCK = 1 << 19
PAUSE = 0.005  # seconds before a non-blocking pipe is tried again

_PARQUET = b"PAR1\x15"  # the byte after the magic tells it from the gene PAR1
_HEAD = 512
_FIRST_LINE = re.compile(rb"[\r\n]*[^\0\r\n]+[\r\n]")
_ZSTANDARD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
# By suffix: the module of the standard library that reads it, and how its files start.
_COMPRESSIONS = {
    ".gz": ("gzip", rb"\x1f\x8b"),
    ".bz2": ("bz2", rb"BZh[1-9](?:1AY&SY|\x17rE8P)"),
    ".xz": ("lzma", rb"\xfd7zXZ\0"),
    ".zst": (_ZSTANDARD, rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
}
_NOT_TEXT = {
    rb"%PDF-\d": "a PDF: extract its text first, as with pdftotext",
    rb"PK\x03\x04.*(?:\[Content_Types]\.xml|_rels/|docProps/|word/|xl/)": (
        "an Office document (DOCX, XLSX or PPTX, in a zip): save it as plain text or CSV"
    ),
    rb"PK\x03\x04|PK\x05\x06": "a zip archive: unpack it first",
    rb"\xd0\xcf\x11\xe0": "an Office document (DOC or XLS): save it as plain text or CSV",
    rb"\{\\rtf1": "an RTF document: save it as plain text",
    rb".{257}ustar(?:\0| {2}\0)": "a tar archive: unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a\x07|\x04\x22\x4d\x18": "a 7z, RAR or LZ4 archive: unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "an image: run OCR on it first",
    rb"ARROW1\0": "an Arrow file: save it as Parquet",
    rb"SQLite format 3\0": "an SQLite database: export it first",
}


def name_of(path: StrPath) -> str:
    """What messages call a path."""
    return "(standard input)" if path == STANDARD_INPUT else os.fspath(path)


def suffix_of(path: StrPath) -> str:
    """The extension beneath any compression's, in lower case: ".csv" for words.CSV.gz."""
    stem, suffix = os.path.splitext(os.fspath(path).lower())
    return os.path.splitext(stem)[1] if suffix in _COMPRESSIONS else suffix


def files_in(paths: Iterable[str], _above: tuple[str, ...] = ()) -> list[str]:
    """The paths, with each folder replaced by all the files under it but hidden ones, sorted.

    A folder that cannot be listed stays, so that the attempt to read it reports the cause.
    """
    found = []
    for path in chain.from_iterable(map(_expanded, paths)):
        if path == STANDARD_INPUT or not (os.path.isdir(path) and os.access(path, os.R_OK)):
            found.append(path)
        elif (real := os.path.realpath(path)) not in _above:  # a link may lead back up
            names = sorted(entry.name for entry in os.scandir(path) if not _is_hidden(entry))
            found += files_in((os.path.join(path, name) for name in names), (*_above, real))
    return found


def _expanded(path: str) -> list[str]:
    """Shells on Windows leave * and ? to the program. No file's name there can hold either."""
    if os.name != "nt" or not {"*", "?"} & set(path):
        return [path]
    return sorted(glob.glob(path.replace("[", "[[]"))) or [path]


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    marks = 0
    if sys.platform == "win32":
        marks = entry.stat(follow_symlinks=False).st_file_attributes
    return entry.name.startswith(".") or bool(marks & stat.FILE_ATTRIBUTE_HIDDEN)


def import_extra(module: str, purpose: str) -> ModuleType:
    """Import a module of the `files` extra, or say how to get it."""
    try:
        return import_module(module)
    except ImportError:
        raise ImportError(f"{purpose} needs: pip install 'wordclf_fast[files]'") from None


def compression_for(suffix: str) -> ModuleType | None:
    """The module whose ``open`` reads and writes files with this suffix."""
    if suffix not in _COMPRESSIONS:
        return None
    module, _ = _COMPRESSIONS[suffix]
    return import_extra(module, "Zstandard") if module == _ZSTANDARD else import_module(module)


class Stream:
    """An open file or pipe, to be read once. ``on_read`` is told the size of each read from it.

    ``raw_blocks`` yields its decompressed bytes as they arrive, and ``head`` is how they start.
    """

    def __init__(self, path: StrPath, on_read: Callable[[int], None]) -> None:
        self.path, self.name, self.on_read = path, name_of(path), on_read
        head, blocks = _with_head(_read(path, on_read))
        is_file = stat.S_ISREG(os.stat(0 if path == STANDARD_INPUT else path).st_mode)
        self.can_reopen = is_file and path != STANDARD_INPUT
        if compression := compression_for(_suffix_by_magic(head)):
            least = BLOCK if is_file else 1  # a pipe's reader must not be kept waiting
            head, blocks = _with_head(_decompress(compression, blocks, least, self.name))
            self.can_reopen = False
        for magic, advice in _NOT_TEXT.items():
            if re.match(magic, head, re.DOTALL):
                raise ValueError(f"{self.name} is {advice}")
        self.head, self.raw_blocks = head, blocks
        self.is_parquet = head.startswith(_PARQUET)


def _suffix_by_magic(head: bytes) -> str:
    return next((key for key, (_, magic) in _COMPRESSIONS.items() if re.match(magic, head)), "")


def _read(path: StrPath, on_read: Callable[[int], None]) -> Iterator[bytes]:
    is_input = path == STANDARD_INPUT
    try:
        with open(0 if is_input else os.fspath(path), "rb", 0, closefd=not is_input) as file:
            for block in iter(partial(file.read, BLOCK), b""):
                if block is None:  # a non-blocking pipe has nothing yet
                    time.sleep(PAUSE)
                else:
                    on_read(len(block))
                    yield block
    except OSError as error:
        raise OSError(error.errno, error.strerror, name_of(path)) from None


def _with_head(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Text's head ends with its first line, so it neither waits nor depends on where reads fall."""
    start = b""
    for block in blocks:
        start += block
        if len(start) >= _HEAD or _FIRST_LINE.match(start) or _suffix_by_magic(start):
            break
    line = _FIRST_LINE.match(start, 0, _HEAD)
    return line[0] if line else start[:_HEAD], chain([start], blocks)


class _Trickle:
    """A file that gives what has arrived, where a buffered one would wait for all that is asked."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = blocks, memoryview(b"")
        self.ended = False  # whether a read has found nothing left

    def read(self, size: int) -> bytes:
        least = 2 if size == 2 else 1  # gzip needs its two magic bytes in one read
        while len(self._rest) < least and (block := next(self._blocks, b"")):
            self._rest = memoryview(bytes(self._rest) + block)
        some, self._rest = self._rest[:size], self._rest[size:]
        self.ended = not some
        return bytes(some)


def _decompress(
    compression: ModuleType, blocks: Iterator[bytes], least: int, name: str
) -> Iterator[bytes]:
    """Yield blocks of ``least`` bytes or more. Damage is raised after all that precedes it."""
    source, held, problem = _Trickle(blocks), bytearray(), None
    try:
        file = compression.open(source, "rb")
        while block := file.read1(BLOCK):
            held += block
            if len(held) >= least:
                yield bytes(held)
                held.clear()
        if not source.ended:  # bz2 and lzma pass over a later stream that starts badly
            problem = "there is other data after the compressed stream"
    except Exception as error:  # each module has an error class of its own
        problem = str(error)
    if held:
        yield bytes(held)
    if problem is not None:
        raise ValueError(f"{name} is cut short or damaged, and the rest cannot be read: {problem}")
