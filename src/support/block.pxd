"""The unit of work: a few hundred strings, held by column, small enough to stay in L1.

Each stage is a loop over the rows. It reads the structs of earlier stages through const pointers,
and writes only its own. A string is a range within one contiguous buffer, so byte-wise stages run
over the whole buffer, without regard to where strings end, and no stage branches on the length of
an ordinary word.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from support.simd cimport (
    WIDTH, bit_positions, bytes_between, four_sums, load_bytes, low_bits, prefetch, store_bytes,
    sum32, unlikely,
)


cdef enum:
    ROWS = 256
    ROOM = ROWS + 64  # vector stores may run past the last row
    SLACK = 128  # and vector loads past the last byte
    LONGEST_KEY = 128  # XXH3 changes its method past this size
    LONGEST_STRING = 65536  # only this much of one string is read
    BLOCK_BYTES = 16384  # a block takes no more rows once it holds this much
    RAW_BYTES = BLOCK_BYTES + LONGEST_STRING + SLACK
    BITMAP_WORDS = (RAW_BYTES >> 6) + 2  # with a bit for each of those bytes
    GROWTH = 11  # the most that NFKC lengthens UTF-8
    TEXT_BYTES = (GROWTH + 2) * RAW_BYTES  # the folded copy, rewritten rows and their boundaries

cdef extern from *:
    """
    typedef struct {} __attribute__((aligned(64))) NewCacheLine;
    static inline size_t unbounded(size_t size) { __asm__("" : "+r"(size)); return size; }
    """
    # A member of no size that starts a cache line. A vector that straddles two costs double.
    ctypedef struct NewCacheLine:
        pass
    # The same size, for memcpy or memset. Where GCC knows that it is under 8 kB, it uses string
    # instructions, which take several times as long as the library's function.
    size_t unbounded(size_t size) nogil

cdef struct Ranges:
    NewCacheLine aligned
    uint32_t start[ROOM]
    uint32_t size[ROOM]

# Where the next block's input probably lies, and its bytes per row. It is only prefetched.
cdef struct Upcoming:
    const uint8_t* rows
    const uint8_t* text
    size_t row_step
    size_t text_step


cdef inline void fetch_upcoming(const Upcoming* upcoming, Py_ssize_t row) noexcept nogil:
    """Prefetch eight rows' worth of the next block's input."""
    cdef Py_ssize_t i
    for i in range(2):
        prefetch(upcoming.rows + (row + 4 * i + 4) * upcoming.row_step)
    for i in range(3):
        prefetch(upcoming.text + (row + 3 * i + 4) * upcoming.text_step)


cdef inline Py_ssize_t rounded(Py_ssize_t count, Py_ssize_t lanes) noexcept nogil:
    """Round up to whole vectors. A loop that runs on into the spare ROOM needs no scalar tail."""
    return (count + lanes - 1) & -lanes


cdef inline void copy_down(uint8_t* out, const uint8_t* p, Py_ssize_t size) noexcept nogil:
    """Copy whole vectors, to another buffer or an earlier place.

    On some CPUs the library's functions are slow between places about a multiple of 4 kB apart.
    """
    cdef Py_ssize_t at = 0
    while at < size:
        store_bytes(out + at, load_bytes(p + at))
        at += WIDTH


cdef inline void ranges_from(
    Ranges* ranges, const uint32_t* starts, Py_ssize_t count
) noexcept nogil:
    """Set the ranges of rows that lie end to end, one byte apart, from their count + 1 starts."""
    cdef Py_ssize_t i
    for i in range(rounded(count, 16)):
        ranges.start[i], ranges.size[i] = starts[i], starts[i + 1] - starts[i] - 1


cdef inline int rows_between(
    uint32_t* rows, const uint8_t* column, int count, uint8_t low, uint8_t high
) noexcept nogil:
    """List the rows whose byte in `column` is from low to high, and return how many."""
    cdef int base, found = 0
    cdef uint64_t bits
    for base in range(0, count, 64):
        bits = bytes_between(column + base, low, high) & low_bits(count - base)
        if bits:
            found += bit_positions(rows + found, bits, base)
    return found


cdef inline bint any_between(
    const uint8_t* p, uint32_t size, uint8_t low, uint8_t high
) noexcept nogil:
    while size > 64:
        if bytes_between(p, low, high):
            return True
        p += 64
        size -= 64
    return bytes_between(p, low, high) & low_bits(size) != 0


cdef inline uint32_t sum_bytes(const uint8_t* p, uint32_t size) noexcept nogil:
    cdef uint32_t total = 0
    while unlikely(size > 32):
        total += sum32(p, 32)
        p += 32
        size -= 32
    return total + sum32(p, size)


cdef inline void sum_ranges(
    int32_t* sums, const uint8_t* terms, const Ranges* ranges, Py_ssize_t count, int zero
) noexcept nogil:
    """For each range and the one place after it, the sum of (term - zero)."""
    cdef uint8_t clipped[ROOM]
    cdef uint16_t partial[ROOM]
    cdef uint32_t rows[ROOM]
    cdef Py_ssize_t i, row
    for i in range(rounded(count, 64)):
        clipped[i] = min(ranges.size[i], 32u) + 1
    for i in range(0, count - 3, 4):
        four_sums(partial + i, terms, ranges.start + i, clipped + i)
    for i in range(count & ~3, count):
        partial[i] = sum32(terms + ranges.start[i], clipped[i])
    for i in range(rounded(count, 16)):
        sums[i] = partial[i] - zero * (ranges.size[i] + 1)
    for i in range(rows_between(rows, clipped, count, 33, 33)):
        row = rows[i]
        sums[row] += sum_bytes(terms + ranges.start[row] + 32, ranges.size[row] + 1 - 32)
