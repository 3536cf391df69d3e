"""The unit of work: a few hundred strings, held by column, small enough to stay in L1.

Each stage is a loop over the rows that fills one more column. A string is a range within one
contiguous buffer, so byte-wise stages run over the whole buffer, without regard to where
strings end, and no stage branches on the length of an ordinary word.
"""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from support.simd cimport bit_positions, bytes_between, low_bits


cdef enum:
    ROWS = 256
    ROOM = ROWS + 64  # vector stores may run past the last row
    SLACK = 128  # and vector loads past the last byte
    LONGEST_KEY = 128
    LONGEST = 65536  # only this much of one string is read
    BLOCK_BYTES = 16384  # a block takes no more rows once it holds this much
    RAW_BYTES = BLOCK_BYTES + LONGEST + SLACK
    GROWTH = 11  # the most that NFKC lengthens UTF-8
    TEXT_BYTES = (GROWTH + 2) * RAW_BYTES

# Bits of Block.state. A row with any of them is not a word.
cdef enum:
    ABSENT = 1
    INVALID = 2
    CUT_SHORT = 4

# Block.evidence sums up all that the model found. Odd codes accept.
cdef enum:
    REJECTED = 0
    ACCEPTED = 1
    FIRST_GRADE = 2  # from here, 2 * score bin + whether the filter matched
    IMPOSSIBLE = 252
    NO_VALUE = 254
    LISTED = 255

cdef struct Ranges:
    uint32_t start[ROOM]
    uint32_t size[ROOM]

# Where the next block's input probably lies, and its bytes per row. Any value is safe.
cdef struct Upcoming:
    const uint8_t* rows
    const uint8_t* text
    size_t row_step
    size_t text_step

cdef struct Block:
    uint8_t slots[16 * ROWS]
    uint64_t hash[ROOM]
    uint64_t key_hash[ROOM]
    Ranges given  # in raw
    Ranges word  # in text
    Ranges key  # in text
    Ranges spelling  # in symbols, one per picked row
    Ranges stem  # in symbols
    uint32_t picked[ROOM]
    int32_t sums[ROOM]
    int32_t shape_sums[3][ROOM]
    uint16_t features[3][ROOM]
    uint8_t initial[ROOM]  # per picked row: its first byte if it is all ASCII, else 0
    uint8_t state[ROOM]
    uint8_t depth[ROOM]
    uint8_t faults[ROOM]
    uint8_t evidence[ROOM]
    uint8_t verdict[ROOM]

    int count
    int picked_count
    const uint8_t* raw  # the input's own buffer, or `copied`
    Upcoming upcoming
    uint32_t raw_size
    uint32_t text_size
    uint32_t symbol_size
    bint ascii_only

    uint64_t marks[5][(RAW_BYTES >> 6) + 2]  # bitmaps, with a bit for each byte of raw
    uint32_t edges[RAW_BYTES + 64]  # where tokens start and end
    uint32_t edges_before[(RAW_BYTES >> 6) + 2]  # each 64 bytes
    uint8_t token_verdicts[(RAW_BYTES >> 1) + ROOM]
    uint8_t copied[RAW_BYTES + SLACK]
    uint8_t spare[4 * LONGEST + SLACK]
    uint8_t text[TEXT_BYTES]
    uint8_t symbols[TEXT_BYTES]
    uint8_t terms[TEXT_BYTES]


cdef inline Py_ssize_t rounded(Py_ssize_t count, Py_ssize_t lanes) noexcept nogil:
    """A vectorised loop that runs on into the spare ROOM needs no scalar tail."""
    return (count + lanes - 1) & -lanes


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


cdef inline void pick_all(Block* block) noexcept nogil:
    cdef int i, count = block.count
    for i in range(count):
        block.picked[i] = i
    block.picked_count = count


cdef inline bint any_between(
    const uint8_t* p, uint32_t size, uint8_t low, uint8_t high
) noexcept nogil:
    while size > 64:
        if bytes_between(p, low, high):
            return True
        p += 64
        size -= 64
    return bytes_between(p, low, high) & low_bits(size) != 0
