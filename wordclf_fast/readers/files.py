"""Text files, plain or gzipped, as a stream of UTF-8 pieces."""

from __future__ import annotations

import codecs
import os
import re
import zlib
from collections.abc import Callable, Iterator

from wordclf_fast.model.frame import StrPath

STANDARD_INPUT = "-"
LONGEST_LINE = 4 << 20
_PIECE = 1 << 19
_WORD_END = re.compile(rb"[^-\s\xad\x90\x91]\r?\Z")  # those bytes end the other hyphens


def name_of(path: StrPath) -> str:
    return "(standard input)" if path == STANDARD_INPUT else os.fspath(path)


def is_utf8(encoding: str) -> bool:
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(f"there is no text encoding named {encoding!r}") from None
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def count_lines(data: bytes) -> int:
    """How many lines end in the data, by LF, CRLF or CR."""
    return data.count(b"\n") + (data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0)


def encoding_error(path: StrPath, line: int, encoding: str) -> ValueError:
    return ValueError(
        f"{name_of(path)}, line {line}: the text is not valid {encoding.upper()}; "
        "name its encoding with --encoding (encoding= in Python), such as cp1252 or utf-16"
    )


def decode(piece: bytes, path: StrPath, first_line: int) -> str:
    try:
        return piece.decode()
    except UnicodeDecodeError as error:
        raise encoding_error(
            path, first_line + count_lines(piece[: error.start]), "utf-8"
        ) from None


def after_last_line(data: bytes) -> int:
    """A final CR may be half of a CRLF."""
    return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1


def after_last_word(data: bytes) -> int:
    """Where a line ends or else a word, though not in a hyphen, which may have to be rejoined."""
    for space in b"\n", b" ":
        end = len(data)
        while (end := data.rfind(space, 0, end)) > 0:
            if _WORD_END.search(data, max(end - 2, 0), end):
                return end + 1
    return 0


def read_pieces(
    path: StrPath,
    encoding: str,
    longest: int = LONGEST_LINE,
    last_cut: Callable[[bytes], int] = after_last_line,
) -> Iterator[bytes]:
    """Yield whole lines as they arrive. UTF-8 input passes unchecked: see ``decode``."""
    held: list[bytes | memoryview] = []
    held_size = 0
    for block in _utf8_blocks(path, encoding):
        if cut := last_cut(block):
            yield b"".join([*held, memoryview(block)[:cut]])
            held, held_size = [], 0
        held.append(block[cut:])
        held_size += len(block) - cut
        if held_size > longest:
            raise ValueError(
                f"{name_of(path)}: a line is longer than the limit of {longest >> 20} MiB"
            )
    if held_size:
        yield b"".join(held)


def read_text(path: StrPath, encoding: str, longest: int = LONGEST_LINE) -> str:
    """The whole file, with every line ending in LF."""
    text = decode(b"".join(read_pieces(path, encoding, longest)), path, 1).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _utf8_blocks(path: StrPath, encoding: str) -> Iterator[bytes]:
    if is_utf8(encoding):
        for number, block in enumerate(_blocks(path)):
            # UTF-16 with no byte order mark is often valid UTF-8, but full of NULs.
            if number == 0 and block.count(0, 0, 256) > max(min(len(block), 256) // 4, 2):
                raise encoding_error(path, 1, encoding)
            yield block
        return
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for block in _blocks(path):
            yield (utf8 := decoder.decode(block).encode())
            line += count_lines(utf8)
        yield decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line += count_lines(good.decode(encoding, "replace").encode())
        raise encoding_error(path, line, encoding) from None


def _blocks(path: StrPath) -> Iterator[bytes]:
    is_input = path == STANDARD_INPUT
    with open(0 if is_input else os.fspath(path), "rb", closefd=not is_input) as raw:
        read: Callable[[int], bytes] = raw.read1
        if raw.peek(2)[:2] == b"\x1f\x8b":
            import gzip

            read = gzip.GzipFile(fileobj=raw).read
        try:
            while block := read(_PIECE):
                yield block
        except (EOFError, zlib.error, OSError) as error:
            raise ValueError(f"{name_of(path)} cannot be read: {error}") from None


class Writer:
    """Writes UTF-8 to standard output, in the encoding that it was read from."""

    def __init__(self, encoding: str) -> None:
        self._encoder = None if is_utf8(encoding) else codecs.getincrementalencoder(encoding)()
        self._decoder = codecs.getincrementaldecoder("utf-8")()

    def write(self, data: memoryview | bytes) -> None:
        if self._encoder:
            data = self._encoder.encode(self._decoder.decode(bytes(data)))
        # Not sys.stdout.buffer: a thread that held its lock would abort the interpreter's exit.
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(1, rest) :]

    def write_lines(self, data: memoryview | bytes) -> None:
        """End the last line if it has no end, as grep does."""
        if len(data):
            self.write(data)
            if data[-1] not in b"\r\n":
                self.write(b"\n")
