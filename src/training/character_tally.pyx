"""Count the characters of a word list."""

from libc.stdint cimport int64_t, uint8_t

from support.buffers cimport readable
from support.utf8 cimport CODE_POINTS, Decoded, continues, decode

import numpy as np


def count_characters(data, const int64_t[::1] offsets, const uint8_t[::1] counted):
    """By code point, up to the highest one, in the rows where `counted` is not 0."""
    if len(offsets) != len(counted) + 1:
        raise ValueError("there must be one more offset than there are rows")
    cdef const uint8_t* text = <const uint8_t*>readable(data, offsets[len(counted)])
    result = np.zeros(CODE_POINTS, np.int64)
    cdef int64_t[::1] counts = result
    cdef int64_t row, at, end, highest = 0
    cdef Decoded found
    with nogil:
        for row in range(len(counted)):
            at = offsets[row]
            end = offsets[row + 1] if counted[row] else at
            while at < end:
                found = decode(text + at, end - at)
                counts[found.point] += 1
                at, highest = at + found.size, max(highest, found.point)
    return result[:highest + 1]


def has_at_most(data, const int64_t[::1] offsets, int characters):
    """Whether each row has at most so many characters. No row is read further than that."""
    cdef Py_ssize_t row, count = len(offsets) - 1
    cdef const uint8_t* text = <const uint8_t*>readable(data, offsets[count])
    result = np.empty(count, np.uint8)
    cdef uint8_t[::1] fits = result
    cdef int64_t at
    cdef int seen
    with nogil:
        for row in range(count):
            at, seen = offsets[row], 0
            while at < offsets[row + 1] and seen <= characters:
                seen += not continues(text[at])
                at += 1
            fits[row] = seen <= characters
    return result.view(bool)
