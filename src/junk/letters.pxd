"""Rows to the codes that the junk score reads: a symbol and a class for each character.

The picked rows are laid end to end, each followed by a boundary. White space, punctuation and the
letters of other scripts are boundaries too, and cut a row into parts.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from input.rows cimport Rows
from junk.codes cimport (
    CODE_WORDS, CODED, EDGE, JOINER, LETTERLESS, MOST_CODES, NO_FINDING, NUMBER, SMALL
)
from junk.transcripts cimport Transcripts
from support.block cimport ROOM, SLACK, Ranges, ranges_from, unbounded
from support.simd cimport bytes_between, low_bits, map_ascii, pad32, popcount, unlikely


cdef struct Letters:
    uint8_t codes[MOST_CODES + 2 * SLACK]
    uint32_t picked[ROOM]  # which rows to take
    Ranges ranges  # of each picked row in `codes`
    uint8_t findings[ROOM]
    int count
    uint32_t end
    bint rows_are_parts  # whether each row is exactly one part
    uint64_t in_part[CODE_WORDS]  # a bit for each code that is no edge
    uint64_t row_ends[CODE_WORDS]


cdef inline Py_ssize_t copy_rows(
    Letters* letters, const Rows* rows, const Transcripts* transcripts
) noexcept nogil:
    """Lay out the picked rows for the ASCII map, and return where they end."""
    cdef uint8_t* codes = letters.codes
    cdef const uint8_t* raw = rows.raw
    cdef const uint8_t* text
    cdef size_t row, size, at = 0
    cdef uint32_t starts[ROOM]
    cdef Py_ssize_t j, count = letters.count
    for j in range(count):
        row = letters.picked[j]
        if transcripts == NULL:
            text, size = raw + rows.given.start[row], rows.given.size[row]
        else:
            text, size = transcripts.text[row], transcripts.size[row]
            letters.findings[j] = transcripts.finding[row]
        pad32(codes + at, text, size & 63)
        if unlikely(size > 31):
            memcpy(codes + at, text, size)
            codes[at + size] = CODED - EDGE
        starts[j] = at
        at += size + 1
    starts[count] = at
    ranges_from(&letters.ranges, starts, count)
    return at


cdef inline void map_codes(Letters* letters, const uint8_t* ascii) noexcept nogil:
    """Turn the bytes into codes, and find the parts and the rows that have no letter."""
    cdef Py_ssize_t base, place, end = letters.end, row = 0
    cdef uint64_t ends, starts, edges, others, reached, odd = 0, carry = 1
    cdef uint8_t* codes
    for base in range(0, end, 64):
        codes = letters.codes + base
        ends = bytes_between(codes, CODED - EDGE, CODED - EDGE)
        map_ascii(codes, ascii)
        edges = bytes_between(codes, EDGE, EDGE) | bytes_between(codes, JOINER, JOINER)
        letters.in_part[base >> 6], letters.row_ends[base >> 6] = ~edges, ends
        # A 1 that is added at a row's start is carried to its end, unless a letter stops it.
        others, starts = ~(ends | bytes_between(codes, SMALL, NUMBER - 1)), ends << 1 | carry
        reached = others + starts
        carry = ends >> 63 | (reached < others)
        reached &= ends & low_bits(end - base)
        odd |= edges & ~ends | reached & starts
        while unlikely(reached != 0):
            place = row + popcount(ends & ~reached & (reached - 1))
            letters.findings[place] = letters.findings[place] or LETTERLESS
            reached &= reached - 1
        row += popcount(ends)
    letters.rows_are_parts = not odd


cdef inline void lay_out(
    Letters* letters, const Rows* rows, const Transcripts* transcripts, const uint8_t* ascii
) noexcept nogil:
    """`transcripts` is NULL if every row is its own."""
    memset(letters.findings, NO_FINDING, unbounded(ROOM))
    if transcripts == NULL:  # a constant argument gives each case a loop of its own
        letters.end = copy_rows(letters, rows, NULL)
    else:
        letters.end = copy_rows(letters, rows, transcripts)
    memset(letters.codes + letters.end, CODED - EDGE, SLACK)
    map_codes(letters, ascii)
