"""The parts of a block's rows, in one list: the runs of codes between edges."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp

from junk.letters cimport CODE_WORDS, MOST_CODES, Letters, is_letter
from support.bitmap cimport next_bit
from support.block cimport ROOM, Ranges, rounded, rows_between
from support.simd cimport bit_positions, low_bits, popcount


cdef enum:
    MOST_PARTS = (MOST_CODES >> 1) + 2 * ROOM
    FREE_ECHOES = 1  # names repeat a part once, as Bora Bora does; each further time is junk

cdef struct Parts:
    uint32_t bounds[2 * MOST_PARTS]  # each one's start and end
    uint64_t starts[CODE_WORDS]  # a bit for each code
    uint32_t before[CODE_WORDS]  # how many parts start before each word of those
    Py_ssize_t count


cdef inline Py_ssize_t find_parts(Parts* parts, const Letters* letters) noexcept nogil:
    cdef uint64_t inside, changes, carry = 0
    cdef Py_ssize_t i, bounds = 0
    for i in range(rounded(letters.end, 64) // 64):
        inside = letters.in_part[i]
        changes, carry = inside ^ (inside << 1 | carry), inside >> 63
        parts.starts[i], parts.before[i] = changes & inside, (bounds + 1) // 2
        bounds += bit_positions(parts.bounds + bounds, changes, 64 * i)
    parts.count = bounds // 2
    return parts.count


cdef inline Py_ssize_t parts_before(const Parts* parts, uint32_t at) noexcept nogil:
    return parts.before[at >> 6] + popcount(parts.starts[at >> 6] & low_bits(at & 63))


cdef inline void take_parts(
    Ranges* ranges, const Parts* parts, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    cdef const uint32_t* bounds = parts.bounds + 2 * first
    cdef Py_ssize_t i
    for i in range(rounded(count, 16)):
        ranges.start[i], ranges.size[i] = bounds[2 * i], bounds[2 * i + 1] - bounds[2 * i]


cdef inline bint is_echo(
    const Parts* parts, const Letters* letters, Py_ssize_t part
) noexcept nogil:
    """Whether a part that starts with a letter repeats more than FREE_ECHOES just before it."""
    cdef const uint8_t* codes = &letters.codes[0]
    cdef uint32_t start = parts.bounds[2 * part], size = parts.bounds[2 * part + 1] - start
    cdef uint32_t earlier = start
    cdef Py_ssize_t back
    if part <= FREE_ECHOES:
        return False
    for back in range(1, FREE_ECHOES + 2):
        earlier = parts.bounds[2 * (part - back)]
        if codes[earlier] != codes[start] or parts.bounds[2 * (part - back) + 1] - earlier != size:
            return False
        if memcmp(codes + earlier, codes + start, size):
            return False
    return is_letter(codes[start]) and next_bit(letters.row_ends, True, earlier, start) == start


cdef inline void find_echoes(
    uint8_t* echoes, const Ranges* ranges, const Parts* parts, const Letters* letters,
    Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    """For the parts that take_parts gave. Their sizes rule out nearly all."""
    cdef const uint32_t* sizes = &ranges.size[0]
    cdef uint32_t suspects[ROOM]
    cdef Py_ssize_t i
    echoes[0] = echoes[1] = True
    for i in range(rounded(count, 64)):
        echoes[i + 2] = (sizes[i + 2] == sizes[i + 1]) & (sizes[i + 2] == sizes[i])
    for i in range(rows_between(suspects, echoes, count, True, True)):
        echoes[suspects[i]] = is_echo(parts, letters, first + suspects[i])
