"""Cut a piece of a table into rows and cells.

Quoting is the csv module's. That module is not used here because it cannot say which bytes a row
came from, and because making a str of every cell takes longer than all the rest of a command.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memchr, memcmp, memcpy

from support.buffers cimport reserve


cpdef enum:
    LONGEST_ROW = 4 << 20

cpdef enum:  # a row's state
    DATA
    BLANK  # or the header again, as in files that were joined
    OVERFULL
    BAD_QUOTES
    TOO_LONG  # a quote is still open after LONGEST_ROW bytes

cdef enum:
    UNFINISHED = -1  # a quote is open at the end of the piece
    MOST_CELLS = 1 << 20  # with a row as 32 more, since short rows are padded and all have results
    TAB = 9
    LF = 10
    CR = 13
    SPACE = 32
    QUOTE = 34

cdef struct Row:
    int32_t start
    int32_t cut  # the end of its last cell within the table's width
    int32_t end  # after its line ending
    int32_t line  # from 0, within the piece
    int32_t first_cell
    int32_t cells
    int32_t state
    int32_t quoted  # whether a quote that opens a cell is markup

FIELDS = ("start", "cut", "end", "line", "first_cell", "cells", "state", "quoted")


@cython.final
cdef class Rows:
    """Some rows of a piece of whole lines, from `start` up to `used`.

    Unless the piece is the `last`, they stop at a row that may go on in the next. With no
    delimiter, each line is one cell, quotes and all. For the last two arguments, see
    `quotes_are_text`.
    """

    cdef readonly bytes piece
    cdef readonly int32_t start, used, lines
    cdef readonly bint has_bare_quote  # in a cell that is not quoted, here or earlier in the table
    cdef readonly bint is_too_long  # the next row is, so no later one can be trusted
    cdef bint may_be_counts
    cdef bytearray rows, cell_ends
    cdef const uint8_t* data  # ends in a NUL, as bytes do
    cdef int32_t size, count, width, breaks
    cdef int delimiter
    cdef uint8_t ends_cell[256]

    def __cinit__(
        self, bytes piece not None, int32_t start, str delimiter not None, int32_t width,
        bytes header not None, bint last, bint has_bare_quote, bint may_be_counts,
    ):
        self.has_bare_quote, self.may_be_counts = has_bare_quote, may_be_counts
        self.piece, self.data, self.size, self.width = piece, piece, <object>len(piece), width
        self.start = self.used = max(0, min(start, self.size))
        self.rows, self.cell_ends = bytearray(), bytearray()
        self.delimiter = ord(delimiter.encode("ascii")) if delimiter else -1
        self.ends_cell[0] = self.ends_cell[LF] = self.ends_cell[CR] = True
        self.ends_cell[max(self.delimiter, 0)] = True
        cdef Row row
        row.first_cell = 0
        while self.used < self.size and self.count <= MOST_CELLS // (max(width, 0) + 32):
            row.start, row.line = self.used, self.lines
            self.read(&row, self.delimiter >= 0)
            if row.state == UNFINISHED and not last:
                break
            if self.delimiter == TAB and (self.breaks or row.state > BLANK or row.cells != width):
                self.read(&row, not self.quotes_are_text(row))
            if row.state == TOO_LONG:
                self.is_too_long = True
                break
            if self.delimiter == TAB and not self.has_bare_quote:
                self.has_bare_quote = self.holds_bare_quote(&row)
            if row.state == UNFINISHED or row.state == BAD_QUOTES:  # give up this line alone
                self.read(&row, False)
                row.state = BAD_QUOTES
            elif row.cut - row.start == len(header) > 0:
                if not memcmp(self.data + row.start, <const char*>header, len(header)):
                    row.state = BLANK
            reserve(self.rows, (self.count + 1) * sizeof(Row))
            (<Row*>PyByteArray_AS_STRING(self.rows))[self.count] = row
            self.count += 1
            self.used, self.lines = row.end, self.lines + self.breaks + 1
            row.first_cell += row.cells

    cdef int read(self, Row* row, bint quoted) except -1:
        """Read the row at `row.start`, and set `breaks` to the line breaks within its cells."""
        cdef const uint8_t* data = self.data
        cdef int32_t at = row.start, start, cells = 0
        cdef bint filled = self.delimiter < 0, overfull = False
        row.quoted, row.cells, self.breaks = quoted, 0, 0
        while True:
            while data[at] == SPACE:
                at += 1
            start = at
            if quoted and data[at] == QUOTE:
                at = self.after_quotes(row, at + 1, cells >= self.width)
                if not at:
                    return 0
            else:
                while not self.ends_cell[data[at]] or not data[at] and at < self.size:
                    at += 1
            reserve(self.cell_ends, 4 * (<Py_ssize_t>row.first_cell + cells + 1))
            (<int32_t*>PyByteArray_AS_STRING(self.cell_ends))[row.first_cell + cells] = at
            cells += 1
            filled |= at > start
            if cells <= self.width:
                row.cut = at
            else:
                overfull |= at > start
            if data[at] != self.delimiter or at == self.size:
                break
            at += 1
        row.cells = cells
        row.end = min(at + 1 + (data[at] == CR and data[at + 1] == LF), self.size)
        row.state = OVERFULL if overfull else DATA if filled else BLANK
        return 0

    cdef int32_t after_quotes(self, Row* row, int32_t at, bint surplus) noexcept:
        """The end of a quoted cell or else 0, with the reason in the row's state."""
        cdef const uint8_t* data = self.data
        cdef int32_t end = row.start + min(self.size - row.start, <int32_t>LONGEST_ROW)
        row.state = BAD_QUOTES
        while at < end and (data[at] != QUOTE or data[at + 1] == QUOTE):
            if data[at] == LF or data[at] == CR and data[at + 1] != LF:
                if surplus:  # or each of many broken lines could be read to the limit
                    return 0
                self.breaks += 1
            at += 1 + (data[at] == QUOTE)
        if at >= end:
            row.state = UNFINISHED if end - row.start < LONGEST_ROW else TOO_LONG
            row.end = end
            return 0
        at += 1
        while data[at] == SPACE != self.delimiter:
            at += 1
        return at if at == self.size or data[at] and self.ends_cell[data[at]] else 0

    cdef bint quotes_are_text(self, Row row) except -1:
        """Spreadsheets and the csv module quote the cells of a TSV file, but many programs do not.

        So a quote is text if the line is a whole row, and quoting would break it. If quoting
        only joins lines that are all whole rows, it takes more: that the table has had a bare
        quote, or that it may be a list of counts and each line is a token among numbers.
        """
        cdef bint broken = row.state != TOO_LONG and (row.state != DATA or row.cells != self.width)
        cdef int32_t end = row.end
        self.read(&row, False)
        if broken:
            return row.cells == self.width
        while row.state == BLANK or row.cells == self.width > 1:
            if not (self.has_bare_quote or self.may_be_counts and self.words_in(&row) <= 1):
                return False
            if row.end >= end:
                return True
            row.start = row.end
            self.read(&row, False)
        return False

    cdef inline int32_t cell_start(self, const Row* row, int32_t column) noexcept:
        return self.cell_end(row, column - 1) + 1 if column else row.start

    cdef inline int32_t cell_end(self, const Row* row, int32_t column) noexcept:
        return (<int32_t*>PyByteArray_AS_STRING(self.cell_ends))[row.first_cell + column]

    cdef int32_t words_in(self, const Row* row) noexcept:
        """How many of its cells do not start with a digit."""
        cdef int32_t column, words = 0
        for column in range(row.cells):
            words += not c"0" <= self.data[self.cell_start(row, column)] <= c"9"
        return words

    cdef bint holds_bare_quote(self, const Row* row) noexcept:
        cdef int32_t column, start
        if row.state != DATA or not memchr(self.data + row.start, QUOTE, row.end - row.start):
            return False
        for column in range(row.cells):
            start = self.cell_start(row, column)
            while self.data[start] == SPACE:
                start += 1
            if not (row.quoted and self.data[start] == QUOTE):
                if memchr(self.data + start, QUOTE, self.cell_end(row, column) - start):
                    return True
        return False

    def __len__(self):
        return self.count

    def records(self):
        """A copy of each row's FIELDS, as int32."""
        return PyByteArray_AS_STRING(self.rows)[:self.count * sizeof(Row)]

    def cells(self, int32_t column):
        """Each row's cell without its quotes, as UTF-8 and int32 offsets. Empty if it has none."""
        cdef bytes text = PyBytes_FromStringAndSize(NULL, self.used - self.start)
        cdef bytearray offsets = bytearray(4 * (<Py_ssize_t>self.count + 1))
        cdef uint8_t* out = text
        cdef const Row* row = <Row*>PyByteArray_AS_STRING(self.rows)
        cdef int32_t i, start, end, size = 0
        for i in range(self.count):
            if 0 <= column < row.cells and row.state == DATA:
                start, end = self.cell_start(row, column), self.cell_end(row, column)
                size += unquote(out + size, self.data + start, self.data + end, row.quoted)
            (<int32_t*>PyByteArray_AS_STRING(offsets))[i + 1] = size
            row += 1
        return <bytes>out[:size], offsets


cdef int32_t unquote(uint8_t* out, const uint8_t* p, const uint8_t* end, bint quoted) noexcept:
    cdef uint8_t* start = out
    cdef const uint8_t* quote
    while p < end and p[0] == SPACE:
        p += 1
    while p < end and (end - 1)[0] == SPACE:
        end -= 1
    if not (quoted and p < end and p[0] == QUOTE):
        return append(out, p, end - p) - start
    while end - p > 1:  # each run starts at a quote, and takes one of the next two
        quote = <uint8_t*>memchr(p + 1, QUOTE, end - p - 1)
        out = append(out, p + 1, quote - p - (quote + 1 == end))
        p = quote + 1
    return out - start


cdef inline uint8_t* append(uint8_t* out, const uint8_t* text, Py_ssize_t size) noexcept:
    return <uint8_t*>memcpy(out, text, size) + size
