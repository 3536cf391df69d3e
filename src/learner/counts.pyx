"""The stream learner's loop: count each string, and answer from its count so far.

The table is an array of cache lines, each with 16 entries of a 20-bit tag and a 12-bit count. When
a line is full, a new string replaces its rarest entry.
"""

from libc.math cimport NAN
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from dictionary.evidence cimport FIRST_GRADE, LISTED, NO_VALUE
from support.simd cimport find_tag, prefetch, unlikely


cdef enum:
    SLOTS = 16
    COUNT_BITS = 12
    TOP_COUNT = (1 << COUNT_BITS) - 1
    AHEAD = 24

COUNTS = TOP_COUNT + 1


cdef inline uint32_t* line_of(
    uint32_t* table, uint64_t lines, uint64_t observation
) noexcept nogil:
    return table + SLOTS * ((observation >> 36) * lines >> 28)


cdef inline uint32_t count_and_add(uint32_t* line, uint64_t observation) noexcept nogil:
    """Slots fill in order, so a line is full once its last slot is."""
    cdef uint32_t tag = (observation >> 16 & 0xFFFFF) << COUNT_BITS or 1 << COUNT_BITS
    cdef uint32_t j, count, rarest
    cdef int slot = find_tag(line, tag, TOP_COUNT)
    if unlikely(slot == SLOTS):
        rarest = TOP_COUNT << 4 | 15
        for j in range(<uint32_t>SLOTS):  # ties go to a slot that the hash picks
            rarest = min(rarest, (line[j] & TOP_COUNT) << 4 | (j ^ observation >> 16) & 15)
        slot = (rarest ^ observation >> 16) & 15
        line[slot] = 0
    count = line[slot] & TOP_COUNT
    line[slot] = tag | count + (count < TOP_COUNT)
    return count


def observe(
    const uint64_t[::1] observations,
    uint32_t[:, ::1] table,
    const uint8_t[::1] bin_of_count,
    const uint8_t[::1] class_of_size,
    const float[:, :, ::1] chances,
    double[:, :, ::1] seen,
    float[::1] out,
):
    """Write each string's chance of being a word, and add it to `seen`, by count, size and code."""
    cdef Py_ssize_t i, count = len(observations)
    cdef uint32_t* entries = &table[0, 0]
    cdef uint32_t* line
    cdef uint64_t lines = len(table)
    cdef uint8_t code, size, place
    with nogil:
        for i in range(count):
            prefetch(line_of(entries, lines, observations[min(i + AHEAD, count - 1)]))
            code = <uint8_t>observations[i]
            if unlikely(<uint8_t>(code - FIRST_GRADE) >= seen.shape[2]):
                out[i] = NAN if code == NO_VALUE else code == LISTED
                continue
            line = line_of(entries, lines, observations[i])
            place = bin_of_count[count_and_add(line, observations[i])]
            size = class_of_size[<uint8_t>(observations[i] >> 8)]
            seen[place, size, code - FIRST_GRADE] += 1
            out[i] = chances[place, size, code - FIRST_GRADE]
