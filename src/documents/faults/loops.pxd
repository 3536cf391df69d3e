"""Text that repeats back to back far more than prose does.

A loop is a run of bytes with a period. Every run that is long enough to count holds one of the
places that are sampled, so only there is a period looked for. The places are counted from the
document's start, so the result does not depend on the buffers.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp

from documents.markup.reading cimport (
    ALPHANUMERIC, BLANK, LETTER, WIDE, count_between, holds, is_a, skip
)
from support.simd cimport (
    VECTORS, WIDTH, Hits, bits_of, hits_equal, load64, trailing_zeros, unlikely
)
from support.utf8 cimport count_characters


cdef enum:
    STEP = 64  # bytes between samples, and the longest period that most of them look for
    LONGEST_PERIOD = 256  # which is also the step between the samples that look so far
    SAMPLE = 16  # bytes that must come again
    LOOK_BACK = 512  # from a sample, for the start of its loop

    FEWEST_TURNS = 8  # a refrain comes two to four times
    SHORTEST_LOOP = 100  # bytes; laughter and a stretched word are shorter
    SHORTEST_SIGN_LOOP = 400  # a rule or a leader is no wider than a page
    SHORTEST_COLUMN_LOOP = 2048  # a table's column is no longer than a page

cdef struct Loops:
    Py_ssize_t next_sample
    Py_ssize_t samples  # so far in the document
    Py_ssize_t end  # of the last loop, or the start of the document
    Py_ssize_t open_period  # of the last loop, if it ran to the end of what had been read


cdef inline Py_ssize_t period_at(const uint8_t* p, Py_ssize_t longest) noexcept nogil:
    """The nearest distance at which a sample comes again, or 0."""
    cdef Hits hits[VECTORS]
    cdef const uint8_t* later
    cdef Py_ssize_t base, i, period
    cdef uint64_t found
    for base in range(1, longest, 64):
        for i in range(VECTORS):
            later = p + base + WIDTH * i
            hits[i] = (
                hits_equal(later, p[0]) & hits_equal(later + 7, p[7])
                & hits_equal(later + 15, p[15])
            )
        found = bits_of(hits)
        while unlikely(found != 0):
            period = base + trailing_zeros(found)
            if not memcmp(p, p + period, SAMPLE):
                return period
            found &= found - 1
    return 0


cdef inline Py_ssize_t repeats_until(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t end, Py_ssize_t period
) noexcept nogil:
    while at + 8 <= end and load64(text + at) == load64(text + at - period):
        at += 8
    while at < end and text[at] == text[at - period]:
        at += 1
    return at


cdef inline Py_ssize_t shortest_loop(const uint8_t* unit, Py_ssize_t size) noexcept nogil:
    """How long a run of a unit must be to count, which depends on what else it could be."""
    cdef Py_ssize_t i, lines = count_between(unit, 0, size, 10, 10)
    cdef Py_ssize_t spaces = count_between(unit, 0, size, 32, 32)
    cdef bint has_letters = False, has_digits = False, only_rule_signs = True
    cdef bint has_wide_signs = holds(unit, 0, size, 0xE2) or holds(unit, 0, size, 0xC2)
    for i in range(size):
        has_letters |= is_a(unit[i], LETTER) or unit[i] > 0xC2 and unit[i] != 0xE2
        has_digits |= is_a(unit[i], ALPHANUMERIC)
        only_rule_signs &= unit[i] in b" .-_=*~#+:" or has_wide_signs and is_a(unit[i], WIDE)
    if holds(unit, 0, size, 9) or holds(unit, 0, size, c"|") or 0 < lines >= spaces:
        return SHORTEST_COLUMN_LOOP
    if has_letters:
        return SHORTEST_LOOP
    if has_digits and (spaces or holds(unit, 0, size, c",")):
        return SHORTEST_COLUMN_LOOP
    return SHORTEST_SIGN_LOOP if only_rule_signs else SHORTEST_LOOP


cdef inline Py_ssize_t take_loop(
    Loops* loops, const uint8_t* text, Py_ssize_t at, Py_ssize_t period, Py_ssize_t read
) noexcept nogil:
    """The characters in the loop around a sample, if it is one."""
    if at + period + SAMPLE > read or skip(text, at, period, BLANK) == at + period:
        return 0
    cdef Py_ssize_t start = at, end = repeats_until(text, at + period, read, period)
    while start > max(loops.end, at - LOOK_BACK) and text[start - 1] == text[start - 1 + period]:
        start -= 1
    if end - start < FEWEST_TURNS * period or end - start < shortest_loop(text + at, period):
        return 0
    loops.end, loops.open_period = end, period if end == read else 0
    return count_characters(text + start, end - start)


cdef inline Py_ssize_t count_looped(
    Loops* loops, const uint8_t* text, Py_ssize_t limit, Py_ssize_t read
) noexcept nogil:
    """The characters in the loops that go on, or that are sampled before `limit`."""
    cdef Py_ssize_t period, start = loops.end, looped = 0
    cdef Py_ssize_t at = loops.next_sample, samples = loops.samples
    if loops.open_period:
        loops.end = repeats_until(text, start, read, loops.open_period)
        loops.open_period *= loops.end == read
        looped = count_characters(text + start, loops.end - start)
    while at < limit:
        if at >= loops.end:
            if samples & LONGEST_PERIOD // STEP - 1:
                period = period_at(text + at, STEP)
            else:
                period = period_at(text + at, LONGEST_PERIOD)
            if unlikely(period != 0):
                looped += take_loop(loops, text, at, period, read)
        at, samples = at + STEP, samples + 1
    loops.next_sample, loops.samples = at, samples
    return looped
