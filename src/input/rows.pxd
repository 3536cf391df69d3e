"""One block of strings as they were given, in UTF-8."""

from libc.stdint cimport uint8_t, uint32_t

from support.block cimport ROOM, Ranges, Upcoming


# Bits of a row's state. A row with any of them is not a word.
cdef enum:
    ABSENT = 1
    INVALID = 2
    CUT_SHORT = 4

cdef struct Rows:
    Ranges given  # in raw
    uint8_t state[ROOM]
    int count
    const uint8_t* raw  # has SLACK readable bytes after it
    uint32_t raw_size
    Upcoming upcoming
