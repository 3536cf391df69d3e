"""Write rows of output from columns, without the GIL. In Python it would cost more than scoring."""

from libc.math cimport copysign, fabs, fma, isfinite
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdio cimport snprintf
from libc.string cimport memcpy

from support.buffers cimport address

import numpy as np


cdef enum:
    SHORT = 16  # bytes that are copied at once, whether or not all are wanted
    LONGEST_NUMBER = 48  # any float32 fits

cdef double WHOLE = 2.0 ** 52  # a double this large has no fraction, so adding it rounds
cdef uint64_t[16] POWERS = [int("1" + "0" * zeros) for zeros in range(16)]

# A constant has only `text`. Slices have `starts` and `ends` in it too. Numbers have `values`, and
# their `text` stands for one that is not finite.
cdef struct Column:
    const char* text
    Py_ssize_t size
    const int32_t* starts
    const int32_t* ends
    const double* values
    int decimals


cdef inline char* write_number(char* out, double value, const Column* column) noexcept nogil:
    """As printf's %f, but several times as fast."""
    cdef int decimals = column.decimals, digits = decimals + 1, i
    cdef double scale = <int64_t>POWERS[decimals], scaled = fabs(value) * scale, error
    if scaled > 1e14:
        return out + min(snprintf(out, LONGEST_NUMBER, "%.*f", decimals, value), LONGEST_NUMBER - 1)
    cdef double nearest = scaled + WHOLE - WHOLE
    # The product's rounding error settles what only looks like a tie.
    if fabs(scaled - nearest) == 0.5 and (error := fma(fabs(value), scale, -scaled)):
        nearest = scaled + copysign(0.5, error)
    cdef uint64_t rest = <int64_t>nearest
    while rest >= POWERS[digits]:
        digits += 1
    out[0] = c"-"
    cdef char* end = out + (value < 0) + digits + (decimals > 0)
    out = end
    for i in range(digits):
        if i == decimals > 0:
            out -= 1
            out[0] = c"."
        out -= 1
        out[0], rest = c"0" + rest % 10, rest // 10
    return end


cdef inline char* write_cell(char* out, const Column* column, Py_ssize_t row) noexcept nogil:
    cdef Py_ssize_t start = 0, size = column.size
    if column.starts:
        start, size = column.starts[row], column.ends[row] - column.starts[row]
    elif column.values and isfinite(column.values[row]):
        return write_number(out, column.values[row], column)
    if size <= SHORT <= column.size - start:
        memcpy(out, column.text + start, SHORT)
    elif size == 1:
        out[0] = column.text[start]
    else:
        memcpy(out, column.text + start, size)
    return out + size


cdef Py_ssize_t describe(Column* column, given, const uint8_t[::1] chosen) except -1:
    """Fill in a column from the form that `join` takes. Return the most bytes that it writes."""
    cdef Py_ssize_t row, count = len(chosen), total = 0
    text = given if isinstance(given, bytes) else given[0]
    column.size = len(text)
    column.text = <char*>address(text, column.size, False)
    if text is given:
        return count * column.size
    if isinstance(given[2], int):
        column.values = <double*>address(given[1], 8 * count, False)
        column.decimals = range(10).index(given[2])
        return count * (LONGEST_NUMBER + column.size)
    column.starts = <int32_t*>address(given[1], 4 * count, False)
    column.ends = <int32_t*>address(given[2], 4 * count, False)
    for row in range(count):
        if not 0 <= column.starts[row] <= column.ends[row] <= column.size:
            raise IndexError(f"the slice of row {row} lies outside its text")
        total += (column.ends[row] - column.starts[row]) * chosen[row]
    return total


def join(list columns not None, chosen, bare=None):
    """For each `chosen` row, its text in every column; or if it is `bare`, in the first and last.

    A column is constant bytes; or bytes with the int32 start and end of each row's slice; or the
    bytes for a missing number, with float64 values and how many decimals to give them, up to 9.
    """
    cdef const uint8_t[::1] is_chosen = chosen.view(np.uint8)
    cdef Py_ssize_t row, i, count = len(is_chosen), width = len(columns), most = SHORT
    cdef const uint8_t* is_bare = NULL if bare is None else <uint8_t*>address(bare, count, False)
    cdef bytearray memory = bytearray(width * sizeof(Column))
    cdef Column* described = <Column*><char*>memory
    for i in range(width):
        most += describe(described + i, columns[i], is_chosen)
    result = np.empty(most, np.uint8)
    cdef char* start = <char*>address(result, most, True)
    cdef char* out = start
    with nogil:
        for row in range(count):
            if is_chosen[row]:
                for i in range(width):
                    if not (is_bare and is_bare[row] and 0 < i < width - 1):
                        out = write_cell(out, described + i, row)
    return result.data[:out - start]
