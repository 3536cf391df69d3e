"""Standard output, or a file in the format and compression that its name says."""

from __future__ import annotations

import codecs
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import IO, TYPE_CHECKING

from wordclf_fast._native import row_text
from wordclf_fast.engine.workers import Finish
from wordclf_fast.readers.batches.batch import Format
from wordclf_fast.readers.batches.columns import Columns, Mask, as_json
from wordclf_fast.readers.compression import COMPRESSIONS, compression_for, import_extra
from wordclf_fast.readers.files import Input, encode_again
from wordclf_fast.readers.items import JSON_SUFFIXES
from wordclf_fast.readers.streams import PAUSE, WORKBOOK_SUFFIXES, suffix_of
from wordclf_fast.records.console import STANDARD_OUTPUT, naming_closed_pipes

if TYPE_CHECKING:
    from wordclf_fast.records.parquet import ParquetWriter
    from wordclf_fast.records.workbooks import WorkbookWriter

_FORMATS = {
    ".parquet": Format.PARQUET,
    ".pq": Format.PARQUET,
    ".csv": Format.CSV,
    ".tsv": Format.TSV,
}
_FORMATS |= dict.fromkeys(JSON_SUFFIXES, Format.JSON)
_FORMATS |= dict.fromkeys(WORKBOOK_SUFFIXES, Format.XLSX)
_CONVERSIONS = {
    Format.PARQUET: [Format.JSON],
    Format.XLSX: [Format.CSV, Format.TSV],
    Format.CSV: [Format.XLSX],
    Format.TSV: [Format.XLSX],
}
_OTHER_FORMATS = [
    ".7z",
    ".arrow",
    ".avro",
    ".db",
    ".docx",
    ".feather",
    ".htm",
    ".html",
    ".ipc",
    ".lz4",
    ".ods",
    ".orc",
    ".pdf",
    ".sqlite",
    ".tar",
    ".tgz",
    ".xls",
    ".xlsb",
    ".xml",
    ".zip",
]


class Output:
    """It is given UTF-8, Arrow rows or cells. ``before`` is called ahead of each write.

    A file is opened by the first write, so that an input that is refused leaves it as it was.
    """

    def __init__(self, path: str | None, before: Callable[[], object] = lambda: None) -> None:
        self._path, self._before, self.name = path, before, path or STANDARD_OUTPUT
        self._suffix = suffix_of(path or "")
        self.format = _FORMATS.get(self._suffix)
        """The one that its name promises, if any."""
        self._compression = os.path.splitext(path or "")[1].lower()
        if self._compression in COMPRESSIONS:
            compression_for(self._compression)  # name a missing extra before any work
        if self.format is Format.XLSX:
            import_extra("openpyxl", "A workbook")
        self._file: IO[bytes] | None = None
        self._lock, self._is_closed = threading.RLock(), False
        self._source: Input | None = None
        self._encoder: codecs.IncrementalEncoder | None = None
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogatepass")
        self._mark = self._last = self._separators = b""

    def admit(self, given: Format, source: Input | None = None) -> None:
        """Raise unless these records can be written in the format that the name promises."""
        is_as_read = source and given is Format.TEXT and suffix_of(source.path) == self._suffix
        is_as_read = is_as_read and self.format not in (Format.PARQUET, Format.XLSX)
        possible = [None, given, *(_CONVERSIONS.get(given, []) if source else [])]
        if not is_as_read and (self.format not in possible or self._suffix in _OTHER_FORMATS):
            what = source.name if source else "the results"
            raise ValueError(
                f"{what} would be written as {given.value}, but the name {self.name} promises "
                "another format"
            )

    def admit_results(self, as_json: bool) -> Format:
        """The format for results that stand alone, without their records."""
        named = self.format if self.format in (Format.JSON, Format.PARQUET) else Format.TSV
        self.admit(chosen := Format.JSON if as_json else named)
        return chosen

    def prepare_results(self, columns: Columns, rows: Mask) -> Finish:
        """As JSON Lines, unless the name says Parquet."""
        if self.format is Format.PARQUET:
            return partial(self.parquet.write_columns, columns, rows)
        return partial(self.write, row_text.join([*as_json(columns), b"}\n"], rows))

    @cached_property
    def parquet(self) -> ParquetWriter:
        from wordclf_fast.records.parquet import ParquetWriter

        return ParquetWriter(self.name, self.opened)

    @cached_property
    def workbook(self) -> WorkbookWriter:
        from wordclf_fast.records.workbooks import WorkbookWriter

        return WorkbookWriter(self.name)

    def follow(self, source: Input, separators: bytes) -> None:
        """Say that what comes next is from this input, and should be written as it was encoded.

        The inputs join into one text, with the first one's byte order and no later one's mark.
        If what came before lacks one of ``separators``, the first of those is put between them.
        """
        if source is not self._source:
            self._source, self._separators = source, separators
            is_text = not (source.is_parquet or source.is_office)
            if is_text and not self._last and source.encoding != "utf-8":
                self._encoder = codecs.getincrementalencoder(source.encoding)()
                self._mark = source.mark

    def write(self, data: bytes | memoryview) -> None:
        """Write at once, so that a reader at the end of a pipe need not wait."""
        if not len(data):
            return
        if self._separators and self._last:
            between = b"" if self._last in self._separators else self._separators[:1]
            data = between + bytes(data).removeprefix(codecs.BOM_UTF8)
        self._last, self._separators = bytes(data[-1:]) or self._last, b""
        if self._encoder:
            data = self._mark + encode_again(self._decoder.decode(bytes(data)), self._encoder)
            self._mark = b""
        self._before()
        rest = memoryview(data)
        with self.opened() as file:
            while rest:
                if written := file.write(rest):
                    rest = rest[written:]
                else:  # a non-blocking pipe is full
                    time.sleep(PAUSE)

    def end_line(self, ending: bytes) -> None:
        """Add a line end, unless one was the last thing written."""
        if self._last not in b"\n\r":
            self.write(ending)

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """The file, which no other thread closes meanwhile. An error names it."""
        try:
            with self._lock, naming_closed_pipes():
                if self._is_closed:
                    raise ValueError(f"{self.name} is closed")
                self._file = self._file or self._open()
                yield self._file
        except OSError as error:
            if isinstance(error, BrokenPipeError) and self._path is None:
                raise
            raise OSError(error.errno, error.strerror, self.name) from None

    def _open(self) -> IO[bytes]:
        # Not sys.stdout.buffer: a thread that held its lock would abort the interpreter's exit.
        # Not os.write: a console on Windows would show the bytes in its code page.
        if self._path is None or self._compression not in COMPRESSIONS:
            return open(self._path or 1, "wb", 0, closefd=self._path is not None)
        level = {"compresslevel": 6} if self._compression == ".gz" else {}  # as gzip itself has it
        file: IO[bytes] = compression_for(self._compression).open(self._path, "wb", **level)
        return file

    def close(self, even_if_unused: bool) -> None:
        """Leave a whole file, even if another thread is in the middle of a write."""
        if self.format is Format.XLSX and even_if_unused:
            self.workbook.save(self.write)
        if self._path is None or not (self._file or even_if_unused):
            return
        is_pipe = os.path.exists(self._path) and not os.path.isfile(self._path)
        if is_pipe and not self._lock.acquire(blocking=False):  # that write may never end
            return
        with self.opened() as file, file:
            try:
                if self.format is Format.PARQUET:
                    self.parquet.close()
            finally:
                self._is_closed = True
