"""Checks on lines of text, which would take Python longer than the scan itself."""

from libc.stdint cimport int32_t, uint8_t

from input.lines cimport holds_utf8, is_blank
from support.buffers cimport address

import numpy as np


def filled(data, const int32_t[::1] bounds):
    """Which of the lines between `bounds` are not blank."""
    cdef Py_ssize_t row, count = len(bounds) - 1
    cdef const uint8_t* text = <uint8_t*>address(data, bounds[count], False)
    result = np.empty(count, bool)
    cdef uint8_t* out = <uint8_t*>address(result, count, True)
    for row in range(count):
        out[row] = not is_blank(text + bounds[row], text + bounds[row + 1])
    return result


def is_utf8(data):
    """Decoding would need the GIL, and up to four times the memory."""
    cdef Py_ssize_t size = len(data)
    cdef const uint8_t* start = <uint8_t*>address(data, size, False)
    with nogil:
        is_valid = holds_utf8(start, start + size)
    return is_valid
