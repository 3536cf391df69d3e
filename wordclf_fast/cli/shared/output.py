"""Where results go, and the checks that keep them off the inputs."""

from __future__ import annotations

import codecs
import errno
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from wordclf_fast.readers.files import Input, encode_again
from wordclf_fast.readers.streams import PAUSE, STANDARD_INPUT, compression_for, files_in, name_of

STANDARD_OUTPUT = "(standard output)"
LINE_ENDS = b"\n\r"


class WriteError(OSError):
    """The output failed, so there is no use in going on to another input."""


def _identity(file: str | int) -> object:
    """The same for every way to reach one file. Terminals and pipes have none."""
    try:
        found = os.stat(file)
    except OSError:
        return os.path.realpath(file) if isinstance(file, str) else None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def _refuse_overlap(output: str | int, inputs: tuple[str | None, ...]) -> None:
    if written := _identity(output):
        for path in files_in(filter(None, inputs)):
            if _identity(0 if path == STANDARD_INPUT else path) == written:
                name = output if isinstance(output, str) else STANDARD_OUTPUT
                raise ValueError(
                    f"{name} is the same file as {name_of(path)}, which would be overwritten"
                )


def check_output(path: str | None, *inputs: str | None) -> None:
    """Refuse, before any work, to write where we cannot, or onto an input by any route.

    This checks standard output too, and alone if there is no path.
    """
    _refuse_overlap(1, inputs)
    if path is None:
        return
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.exists(path):  # a file is replaced by way of its folder, but a device is not
        writable = os.access(path, os.W_OK) and not os.path.isdir(path)
        writable &= os.access(folder, os.W_OK) or not os.path.isfile(path)
    else:
        writable = os.path.isdir(folder) and os.access(folder, os.W_OK)
    if not (writable and os.path.basename(path)):
        raise ValueError(
            f"cannot write {path}: it is a folder, its folder is missing, or one is read-only"
        )
    _refuse_overlap(path, inputs)


def check_side_output(path: str | None, *inputs: str | None) -> None:
    """As ``check_output``, for a file that is written while results are printed."""
    check_output(path, *inputs)
    if path is not None and _identity(path) and _identity(path) == _identity(1):
        raise ValueError(f"{path} is also standard output, and would be overwritten")


@contextmanager
def naming_closed_pipes() -> Iterator[None]:
    """Windows reports a write to a closed pipe as an invalid argument."""
    try:
        yield
    except OSError as error:
        if os.name == "nt" and error.errno == errno.EINVAL and error.filename is None:
            raise BrokenPipeError from None
        raise


def _write_standard_output(data: bytes | memoryview) -> None:
    # Not sys.stdout.buffer: a thread that held its lock would abort the interpreter's exit.
    # Not os.write: a console on Windows would show the bytes in its code page.
    rest = memoryview(data)
    with naming_closed_pipes(), open(1, "wb", 0, closefd=False) as file:
        while rest:
            if written := file.write(rest):
                rest = rest[written:]
            else:  # a non-blocking pipe is full
                time.sleep(PAUSE)


class Output:
    """Standard output, or a file that is compressed as its name says. It is given UTF-8.

    ``before`` is called ahead of each write.
    """

    def __init__(
        self, path: str | None = None, before: Callable[[], object] = lambda: None
    ) -> None:
        self._before = before
        self._name, self._open = path or STANDARD_OUTPUT, ExitStack()
        self._send: Callable[[bytes | memoryview], object] = _write_standard_output
        if path is not None:
            compression = compression_for(os.path.splitext(path)[1].lower())
            opener = compression.open if compression else open
            self._send = self._open.enter_context(opener(path, "wb")).write
        self._encoder: codecs.IncrementalEncoder | None = None
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogatepass")
        self._mark = b""
        self._last = self._ends = b""

    def follow(self, source: Input, ends: bytes = LINE_ENDS) -> None:
        """Say that what comes next is from this input, and should be written as it was encoded.

        The inputs join into one text, with the first one's byte order and no later one's mark.
        If what came before lacks one of ``ends``, the first of those is put between them.
        """
        self._ends = ends
        if not self._last and source.encoding != "utf-8":
            self._encoder = codecs.getincrementalencoder(source.encoding)()
            self._mark = source.mark

    def write(self, data: bytes | memoryview) -> None:
        """Write at once, so that a reader at the end of a pipe need not wait."""
        if not len(data):
            return
        if self._ends and self._last:
            between = b"" if self._last in self._ends else self._ends[:1]
            data = between + bytes(data).removeprefix(codecs.BOM_UTF8)
        self._last, self._ends = bytes(data[-1:]) or self._last, b""
        if self._encoder:
            data = self._mark + encode_again(self._decoder.decode(bytes(data)), self._encoder)
            self._mark = b""
        self._before()
        with self._naming_errors():
            self._send(data)

    def write_lines(self, data: bytes | memoryview) -> None:
        """End the last line if it has no end, as grep does."""
        self.write(data)
        if len(data):
            self.end_line()

    def end_line(self) -> None:
        """Add a line end, unless one was the last thing written."""
        if self._last not in LINE_ENDS:
            self.write(b"\n")

    def close(self) -> None:
        """Finish the file."""
        with self._naming_errors():
            self._open.close()

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if isinstance(error, BrokenPipeError) and self._name == STANDARD_OUTPUT:
                raise
            raise WriteError(error.errno, error.strerror, self._name) from None
