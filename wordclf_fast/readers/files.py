"""Text files, in any encoding, as a stream of UTF-8 pieces."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterator

from wordclf_fast.model.frame import StrPath
from wordclf_fast.readers.streams import Stream, name_of

LONGEST_LINE = 4 << 20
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
    parts = re.split("([\udc00-\udcff])", text)
    return b"".join(
        bytes([ord(part) - _ESCAPE]) if is_escape % 2 else encoder.encode(part)
        for is_escape, part in enumerate(parts)
    )


class Input(Stream):
    """A stream of text.

    ``encoding`` includes the byte order, and ``mark`` is the byte order mark that gave it, if any.
    """

    def __init__(
        self, path: StrPath, encoding: str, on_read: Callable[[int], None] = lambda size: None
    ) -> None:
        self.encoding, self.mark = codec_name(encoding), b""
        super().__init__(path, on_read)
        for mark, ordered in _WIDE_MARKS.items():
            if self.head.startswith(mark) and self.encoding == ordered[:6]:
                self.encoding, self.mark = ordered, mark

    def blocks(self) -> Iterator[bytes]:
        """The text as it arrives. Bytes that were not valid are not valid UTF-8 either."""
        if self.is_parquet:
            raise ValueError(f"{self.name} is Parquet, which only scan --field and classify read")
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

    def pieces(self, longest: int = LONGEST_LINE) -> Iterator[bytes]:
        """Whole lines as they arrive, unchecked: see ``decode`` and ``invalid_lines``."""
        held: list[bytes | memoryview] = []
        held_size = 0
        for block in self.blocks():
            if held_size + len(block) > longest:
                end = re.search(rb"[\r\n]|\Z", block)
                if end and held_size + end.start() > longest:
                    raise ValueError(
                        f"{self.name}: a line is longer than the limit of {longest >> 20} MiB"
                    )
            if cut := after_last_line(block):
                piece, held, held_size = b"".join([*held, memoryview(block)[:cut]]), [], 0
                yield piece
            held.append(block[cut:])
            held_size += len(block) - cut
        if held_size:
            yield b"".join(held)


def count_lines(data: bytes) -> int:
    """How many lines end in the data, by LF, CRLF or CR."""
    return data.count(b"\n") + (data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0)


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


def is_valid(data: bytes | memoryview) -> bool:
    """Whether some of an Input's text was valid in its encoding."""
    try:
        str(data, "utf-8")
    except UnicodeDecodeError:
        return False
    return True


def invalid_lines(piece: bytes) -> list[int]:
    """Which lines of a piece, from 0, were not valid in its encoding."""
    if piece.isascii() or is_valid(piece):
        return []
    return [row for row, line in enumerate(piece.splitlines()) if not is_valid(line)]


def decode(piece: bytes, path: StrPath, first_line: int, encoding: str = "utf-8") -> str:
    """A piece as text, or an error that names its first bad line."""
    try:
        return piece.decode()
    except UnicodeDecodeError as error:
        line = first_line + count_lines(piece[: error.start])
        raise encoding_error(path, line, encoding) from None


def read_text(path: StrPath, encoding: str, longest: int = LONGEST_LINE) -> str:
    """The whole file, with every line ending in LF."""
    data = b"".join(Input(path, encoding).pieces(longest))
    text = decode(data, path, 1, encoding).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
