"""Files and pipes as blocks of bytes, decompressed, with their format known."""

from __future__ import annotations

import os
import re
import stat
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers import compression

STANDARD_INPUT = "-"
BLOCK = 1 << 19
PAUSE = 0.005  # seconds before a non-blocking pipe is tried again

_PARQUET = b"PAR1\x15"  # the byte after the magic tells it from the gene PAR1
_HEAD = 512
_FIRST_LINE = re.compile(rb"[\r\n]*[^\0\r\n]+[\r\n]")
_OFFICE = re.compile(
    rb"PK\x03\x04.*(?:\[Content_Types]\.xml|_rels/|docProps/|word/|xl/)", re.DOTALL
)
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_NOT_TEXT = {
    rb"%PDF-\d": "a PDF: extract its text first, as with pdftotext",
    rb"PK\x03\x04|PK\x05\x06": "a zip archive: unpack it first",
    rb"\xd0\xcf\x11\xe0": (
        "an Office document (DOC or XLS, or one with a password): "
        "save it as plain text, CSV or XLSX, with no password"
    ),
    rb"\{\\rtf1": "an RTF document: save it as plain text",
    rb".{257}ustar(?:\0| {2}\0)": "a tar archive: unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a\x07|\x04\x22\x4d\x18": "a 7z, RAR or LZ4 archive: unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "an image: run OCR on it first",
    rb"ARROW1\0": "an Arrow file: save it as Parquet",
    rb"SQLite format 3\0": "an SQLite database: export it first",
}
_ANY_NOT_TEXT = re.compile(b"(%b)" % b")|(".join(_NOT_TEXT), re.DOTALL)


def name_of(path: StrPath) -> str:
    """What messages call a path."""
    return "(standard input)" if path == STANDARD_INPUT else os.fspath(path)


def suffix_of(path: StrPath) -> str:
    """The extension beneath any compression's, in lower case: ".csv" for words.CSV.gz."""
    stem, suffix = os.path.splitext(os.fspath(path).lower())
    return os.path.splitext(stem)[1] if suffix in compression.COMPRESSIONS else suffix


class Stream:
    """An open file or pipe, to be read once. ``on_read`` is told the size of each read from it.

    ``raw_blocks`` yields its decompressed bytes as they arrive, and ``head`` is how they start.
    """

    def __init__(self, path: StrPath, on_read: Callable[[int], None] = lambda size: None) -> None:
        self.path, self.name, self.on_read = path, name_of(path), on_read
        head, blocks = _with_head(_read(path, on_read))
        is_file = stat.S_ISREG(os.stat(0 if path == STANDARD_INPUT else path).st_mode)
        self.can_reopen = is_file and path != STANDARD_INPUT
        if suffix := compression.compression_of(head):
            least = BLOCK if is_file else 1  # a pipe's reader must not be kept waiting
            head, blocks = _with_head(_decompress(suffix, blocks, least, self.name))
            self.can_reopen = False
        is_named_workbook = head.startswith(b"PK\x03\x04") and suffix_of(path) in WORKBOOK_SUFFIXES
        self.is_office = is_named_workbook or bool(_OFFICE.match(head))
        """Whether it is XLSX, DOCX or PPTX. Only the end of the file tells which."""
        if not self.is_office and (found := _ANY_NOT_TEXT.match(head)):
            raise ValueError(
                f"{self.name} is {[*_NOT_TEXT.values()][found.groups().index(found[0])]}"
            )
        self.head, self.raw_blocks = head, blocks
        self.is_parquet = head.startswith(_PARQUET)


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
        if len(start) >= _HEAD or _FIRST_LINE.match(start) or compression.compression_of(start):
            break
    line = _FIRST_LINE.match(start, 0, _HEAD)
    return line[0] if line else start[:_HEAD], chain([start], blocks)


def _decompress(suffix: str, blocks: Iterator[bytes], least: int, name: str) -> Iterator[bytes]:
    """Yield blocks of ``least`` bytes or more. Damage is raised after all that precedes it."""
    held: list[bytes] = []
    size, problem = 0, None
    compression.compression_for(suffix)  # a missing extra is no damage
    try:
        for block in compression.decompress(suffix, blocks, BLOCK):
            held += filter(None, [block])
            if (size := size + len(block)) >= least:
                yield b"".join(held)
                held, size = [], 0
    except Exception as error:  # each module has an error class of its own
        problem = str(error)
    if held:
        yield b"".join(held)
    if problem is not None:
        raise ValueError(f"{name} is cut short or damaged, and the rest cannot be read: {problem}")
