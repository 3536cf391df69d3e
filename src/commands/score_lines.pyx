"""What `scan` does once for each line, where Python would take longer than the scan itself."""

from libc.math cimport copysign, floor, fma, rint
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from input.lines cimport holds_utf8, is_blank
from support.buffers cimport address

import numpy as np


cdef enum:
    MOST_DIGITS = 20


def filled(data, const int32_t[::1] bounds):
    """Which of the lines between `bounds` are not blank."""
    cdef Py_ssize_t row, count = len(bounds) - 1
    cdef const uint8_t* text = <uint8_t*>address(data, bounds[count], False)
    result = np.empty(count, bool)
    cdef uint8_t* out = <uint8_t*>address(result, count, True)
    for row in range(count):
        out[row] = not is_blank(text + bounds[row], text + bounds[row + 1])
    return result


def is_utf8(bytes data):
    """Decoding would need the GIL, and up to four times the memory."""
    cdef const uint8_t* start = data
    cdef Py_ssize_t size = len(data)
    with nogil:
        is_valid = holds_utf8(start, start + size)
    return is_valid


cdef inline char* write_number(char* out, uint64_t number, int least_digits) noexcept nogil:
    cdef char digits[2 * MOST_DIGITS]
    cdef int at = MOST_DIGITS
    while number or at > MOST_DIGITS - least_digits:
        at -= 1
        digits[at] = c"0" + number % 10
        number //= 10
    memcpy(out, digits + at, MOST_DIGITS)
    return out + MOST_DIGITS - at


cdef inline char* write_share(char* out, double share) noexcept nogil:
    """As %.4f does. The product's rounding error settles what only looks like a tie."""
    cdef double scaled = share * 10_000 if share > 0 else 0, error = fma(share, 10_000, -scaled)
    if error and scaled - floor(scaled) == 0.5:
        scaled += copysign(0.25, error)
    cdef uint64_t rounded = <uint64_t>rint(scaled)
    out[0], out[1] = c"0" + rounded // 10_000, c"."
    return write_number(out + 2, rounded % 10_000, 4)


def format_scores(
    const double[:] shares, const int64_t[:] tokens, bytes name, const int64_t[:] numbers
):
    """Lines of share, tokens and "name:number", between tabs. A number of 0 is left out."""
    cdef Py_ssize_t row, count = len(shares), name_size = len(name)
    cdef const char* name_start = name
    result = np.empty(count * (name_size + 3 * MOST_DIGITS), np.uint8)
    cdef char* start = <char*>address(result, 0, True)
    cdef char* out = start
    with nogil:
        for row in range(count):
            out = write_share(out, shares[row])
            out[0] = c"\t"
            out = write_number(out + 1, tokens[row], 1)
            out[0] = c"\t"
            memcpy(out + 1, name_start, name_size)
            out += 1 + name_size
            if numbers[row]:
                out[0] = c":"
                out = write_number(out + 1, numbers[row], 1)
            out[0] = c"\n"
            out += 1
    return result.data[:out - start]
