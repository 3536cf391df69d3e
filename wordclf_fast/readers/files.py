"""Text files, in any encoding, as a stream of UTF-8 pieces."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordclf_fast._native import kernel, text_lines
from wordclf_fast._native.constants import SPARE_OFFSETS
from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers.streams import Stream, name_of

Bounds: TypeAlias = NDArray[np.int32]

LONGEST_LINE = 4 << 20
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINES_AHEAD = 100_000
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_ESCAPE = 0xDC00  # plus a byte that its encoding does not allow: a surrogate, so never valid UTF-8


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(_ESCAPE + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("wordclf-escape", _escape)


def codec_name(encoding: str) -> str:
    """The one name that stands for all of an encoding's spellings."""
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(f"there is no text encoding named {encoding!r}") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def encode_again(text: str, encoder: codecs.IncrementalEncoder) -> bytes:
    """The bytes that some text of an Input was read from, even those that were not valid."""
    runs = re.split("([\udc00-\udcff])", text)
    return b"".join(
        bytes([ord(run) - _ESCAPE]) if is_escape % 2 else encoder.encode(run)
        for is_escape, run in enumerate(runs)
    )


class Input(Stream):
    """A stream of text.

    ``encoding`` includes the byte order, and ``mark`` is the byte order mark that gave it, if any.
    """

    def __init__(
        self,
        path: StrPath,
        encoding: str | None,
        on_read: Callable[[int], None] = lambda size: None,
    ) -> None:
        self.encoding, self.mark = codec_name(encoding or "utf-8"), b""
        self.may_declare_encoding = encoding is None  # as markup can, if the user has named none
        self.is_within_line = False  # whether more has arrived than the pieces have given
        self._latest = b"", np.zeros(1, np.int32)  # piece, with its bounds
        super().__init__(path, on_read)
        for mark, ordered in _WIDE_MARKS.items():
            if self.head.startswith(mark) and self.encoding == ordered[:6]:
                self.encoding, self.mark = ordered, mark

    def blocks(self) -> Iterator[bytes]:
        """The text as it arrives. Bytes that were not valid are not valid UTF-8 either."""
        if self.is_parquet:
            raise ValueError(
                f"{self.name} is Parquet, which only scan --field and classify --column read"
            )
        if self.is_office:
            raise ValueError(
                f"{self.name} is an Office document (DOCX, XLSX or PPTX, in a zip): name a "
                "workbook's column with --column (column= in Python), or save it as plain text"
            )
        # UTF-16 with no byte order mark is often valid UTF-8, but full of NULs.
        is_wide = self.head.startswith(tuple(_WIDE_MARKS)) or (
            self.head.count(0) > max(len(self.head) // 4, 2)
        )
        if self.encoding == "utf-8" and is_wide:
            raise encoding_error(self.path, 1, self.encoding)
        if self.encoding in ("utf-16", "utf-32") and self.head:
            raise ValueError(
                f"{self.name} has no byte order mark: "
                f"give --encoding {self.encoding}-le or {self.encoding}-be, if it is either"
            )
        return self.raw_blocks if self.encoding == "utf-8" else self._transcoded()

    def _transcoded(self) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self.encoding)("wordclf-escape")
        mark = "\ufeff" if self.mark else ""
        for block in self.raw_blocks:
            if text := decoder.decode(block):
                yield text.removeprefix(mark).encode("utf-8", "surrogatepass")
                mark = ""
        yield decoder.decode(b"", final=True).encode("utf-8", "surrogatepass")

    def text(self, longest: int = LONGEST_LINE) -> str:
        """The whole file, with every line ending in LF."""
        data = b"".join(self.pieces(longest))
        text = decode(data, self.path, self.encoding).removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def bounds_of(self, piece: bytes) -> Bounds:
        """As ``line_bounds``, which the latest piece has been through already."""
        if piece is not self._latest[0]:
            self._latest = piece, line_bounds(piece)
        return self._latest[1]

    def pieces(self, longest: int = LONGEST_LINE) -> Iterator[bytes]:
        """Whole lines as they arrive, unchecked: see ``invalid_lines``."""
        held, line = bytearray(), 1
        for block in self.blocks():
            if len(held) + len(block) > longest and not held.endswith(b"\r"):
                end = re.search(rb"[\r\n]|\Z", block)
                if end and len(held) + end.start() > longest:
                    raise too_long(self.name, line, "the line", longest)
            cut = after_last_line(block)
            if not (cut or (block and held.endswith(b"\r"))):
                held += block
                continue
            piece, held = b"".join([held, memoryview(block)[:cut]]), bytearray(block[cut:])
            line, self.is_within_line = line + len(self.bounds_of(piece)) - 1, bool(held)
            yield piece
        if held:
            yield take(held, len(held))


class Lookahead:
    """Pieces of whole lines, whose first lines can be looked at before they are read."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._held: list[bytes] = []
        self.error: OSError | ValueError | None = None  # it waits until the lines before are read

    def hold_next(self) -> int:
        """Read one more piece ahead. Return its size, or 0 if there is none."""
        try:
            piece = next(self._pieces, b"")
        except (OSError, ValueError) as error:
            piece, self.error = b"", error
        self._held.append(piece)
        return len(piece)

    def lines(self) -> Iterator[bytes]:
        for at in count():
            if at == len(self._held) and not self.hold_next():
                return
            yield from (line[0] for line in _LINE.finditer(self._held[at]))

    def first_lines(self) -> Iterator[str]:
        """As text for the csv module, which refuses a NUL before Python 3.11."""
        size = 0
        for line in islice(self.lines(), _LINES_AHEAD):
            text = line.replace(b"\0", b"?").decode(errors="replace")
            yield text if size else text.removeprefix("\ufeff")
            if (size := size + len(line)) > LONGEST_LINE:
                return

    def __iter__(self) -> Iterator[bytes]:
        self._held = [b"".join(self._held)]
        yield self._held.pop()
        if self.error:
            raise self.error
        yield from self._pieces


def take(held: bytearray, size: int) -> bytes:
    """Remove the first bytes, and return them."""
    data = bytes(memoryview(held)[:size])
    del held[:size]
    return data


def too_long(name: str, line: int, what: str, limit: int) -> ValueError:
    return ValueError(
        f"{name}, line {line}: {what} is longer than the limit of {limit >> 20} MiB, "
        "so the rest of the file is not read"
    )


def line_bounds(data: bytes) -> Bounds:
    """Where each line starts, and where the last one ends."""
    bounds = np.empty(min(len(data) // 4, 1 << 17) + SPARE_OFFSETS, np.int32)
    while (lines := kernel.split_lines(data, bounds)) + SPARE_OFFSETS > len(bounds):
        bounds = np.empty(lines + SPARE_OFFSETS, np.int32)
    return bounds[: lines + 1]


def count_lines(data: bytes | memoryview) -> int:
    """How many lines end in the data, by LF, CRLF or CR."""
    return kernel.split_lines(data, np.empty(SPARE_OFFSETS, np.int32)) - (
        bytes(data[-1:]) not in b"\r\n"
    )


def after_last_line(data: bytes | bytearray, start: int = 0) -> int:
    """Where the last whole line ends, if past ``start``; or 0. A final CR may be half a CRLF."""
    after_feed = data.rfind(b"\n", start) + 1
    return data.rfind(b"\r", max(after_feed, start), -1) + 1 or after_feed


def encoding_error(path: StrPath, line: int, encoding: str) -> ValueError:
    """The error for a line that holds bytes which its encoding does not allow."""
    return ValueError(f"{name_of(path)}, line {line}: {encoding_problem(encoding)}")


def encoding_problem(encoding: str) -> str:
    """What is wrong with such a line, and what to do."""
    return (
        f"the text is not valid {encoding.upper()}; "
        "name its encoding with --encoding (encoding= in Python), such as cp1252 or utf-16"
    )


is_valid = text_lines.is_utf8
"""Whether some of an Input's text was valid in its encoding."""


def invalid_lines(piece: bytes) -> list[int]:
    """Which lines of a piece, from 0, were not valid in its encoding."""
    if is_valid(piece):
        return []
    return [row for row, line in enumerate(piece.splitlines()) if not is_valid(line)]


def decode(data: bytes, path: StrPath, encoding: str) -> str:
    """The start of a file as text, or an error that names its first bad line."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise encoding_error(path, 1 + count_lines(data[: error.start]), encoding) from None
