"""The parts of a block's rows, in one list: the runs of codes between edges."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memset

from junk.codes cimport CODE_WORDS, MOST_CODES, is_letter
from junk.letters cimport Letters
from support.bitmap cimport bits_before, next_bit, run_edges
from support.block cimport ROOM, Ranges, rounded, rows_between
from support.simd cimport bit_positions


cdef enum:
    MOST_PARTS = (MOST_CODES >> 1) + 2 * ROOM
    FREE_REPEATS = 1  # names repeat a part once, as Bora Bora does; each further time is junk

cdef struct Parts:
    uint32_t bounds[2 * MOST_PARTS]  # each one's start and end
    uint64_t starts[CODE_WORDS]  # a bit for each code that starts a part
    uint32_t before[CODE_WORDS]  # how many parts start before each 64 bits of `starts`
    Py_ssize_t count


cdef inline void find_parts(Parts* parts, const Letters* letters) noexcept nogil:
    cdef uint64_t inside = 0, previous, edges
    cdef Py_ssize_t i, bounds = 0
    for i in range(rounded(letters.end, 64) // 64):
        previous, inside = inside, letters.in_part[i]
        edges = run_edges(inside, previous)
        parts.starts[i], parts.before[i] = edges & inside, (bounds + 1) // 2
        bounds += bit_positions(parts.bounds + bounds, edges, 64 * i)
    parts.count = bounds // 2


cdef inline Py_ssize_t parts_before(const Parts* parts, uint32_t at) noexcept nogil:
    return bits_before(parts.starts, parts.before, at)


cdef inline void take_parts(
    Ranges* ranges, const Parts* parts, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    cdef const uint32_t* bounds = parts.bounds + 2 * first
    cdef Py_ssize_t i
    for i in range(rounded(count, 16)):
        ranges.start[i], ranges.size[i] = bounds[2 * i], bounds[2 * i + 1] - bounds[2 * i]


cdef inline bint is_repeated_part(
    const Parts* parts, const Letters* letters, Py_ssize_t part
) noexcept nogil:
    """Whether a part starts with a letter, and equals the FREE_REPEATS + 1 before it in its row."""
    cdef const uint8_t* codes = &letters.codes[0]
    cdef uint32_t start = parts.bounds[2 * part], size = parts.bounds[2 * part + 1] - start
    cdef uint32_t earlier = start
    cdef Py_ssize_t back
    if part <= FREE_REPEATS:
        return False
    for back in range(1, FREE_REPEATS + 2):
        earlier = parts.bounds[2 * (part - back)]
        if codes[earlier] != codes[start] or parts.bounds[2 * (part - back) + 1] - earlier != size:
            return False
        if memcmp(codes + earlier, codes + start, size):
            return False
    return is_letter(codes[start]) and next_bit(letters.row_ends, True, earlier, start) == start


cdef inline void find_repeated_parts(
    uint8_t* repeated, const Ranges* ranges, const Parts* parts, const Letters* letters,
    Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    """Flag the repeats among the parts that take_parts gave. Sizes alone rule out nearly all.

    The sizes before the first few are not at hand, so those parts are always compared in full.
    """
    cdef const uint32_t* sizes = &ranges.size[0]
    cdef uint32_t candidates[ROOM]
    cdef uint8_t same
    cdef Py_ssize_t i, earlier
    memset(repeated, True, FREE_REPEATS + 1)
    for i in range(rounded(count, 64)):
        same = True
        for earlier in range(FREE_REPEATS + 1):
            same &= sizes[i + earlier] == sizes[i + FREE_REPEATS + 1]
        repeated[i + FREE_REPEATS + 1] = same
    for i in range(rows_between(candidates, repeated, count, True, True)):
        repeated[candidates[i]] = is_repeated_part(parts, letters, first + candidates[i])
