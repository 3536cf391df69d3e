"""Ranges of bits in an array of 64-bit words."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from support.simd cimport bytes_between, leading_zeros, low_bits, popcount, trailing_zeros


cdef inline bint bit_at(const uint64_t* bits, uint32_t at) noexcept nogil:
    return bits[at >> 6] >> (at & 63) & 1


cdef inline uint32_t bits_before(
    const uint64_t* bits, const uint32_t* totals, uint32_t at
) noexcept nogil:
    """How many bits are set before a position. `totals` has that count for each word's start."""
    return totals[at >> 6] + popcount(bits[at >> 6] & low_bits(at & 63))


cdef inline uint64_t run_edges(uint64_t word, uint64_t previous) noexcept nogil:
    """The first bit of each run of ones in a word, and the first bit after each run."""
    return word ^ (word << 1 | previous >> 63)


cdef inline void set_bits(uint64_t* bits, uint32_t start, uint32_t end) noexcept nogil:
    while start < end:
        bits[start >> 6] |= low_bits(end - start) << (start & 63)
        start = (start | 63) + 1


cdef inline void clear_bits(uint64_t* bits, uint32_t start, uint32_t end) noexcept nogil:
    while start < end:
        bits[start >> 6] &= ~(low_bits(end - start) << (start & 63))
        start = (start | 63) + 1


cdef inline Py_ssize_t words_with_bits(
    uint32_t* found, const uint64_t* bits, Py_ssize_t first, Py_ssize_t end
) noexcept nogil:
    """List the words that are not 0, and return how many. That spares a loop a branch on each."""
    cdef Py_ssize_t i, count = 0
    for i in range(first, end):
        found[count] = i
        count += bits[i] != 0
    return count


cdef inline uint64_t spread(uint64_t leads, int size) noexcept nogil:
    """From the first bytes of characters of 2 or 3 bytes, to all of their bytes."""
    return leads | leads << 1 | leads << size - 1


cdef inline uint64_t spilled(uint64_t leads, int size) noexcept nogil:
    """Those bytes of the same characters that lie in the next word."""
    return leads >> 63 | leads >> 65 - size


cdef inline uint32_t next_bit(
    const uint64_t* bits, bint value, uint32_t at, uint32_t limit
) noexcept nogil:
    """The first position from `at` whose bit has the value, or `limit`. May read 64 bytes more."""
    cdef const uint8_t* eights = <const uint8_t*>bits
    cdef uint64_t found, flip = <uint64_t>value - 1
    if at >= limit:
        return limit
    if found := (bits[at >> 6] ^ flip) >> (at & 63):
        return min(at + trailing_zeros(found), limit)
    at = (at | 63) + 1
    while at < limit:
        if found := bytes_between(eights + (at >> 3), value, 254 + value):
            at += 8 * trailing_zeros(found)
            return min(at + trailing_zeros(eights[at >> 3] ^ flip), limit)
        at += 512
    return limit


cdef inline uint32_t after_last_bit(
    const uint64_t* bits, bint value, uint32_t at, uint32_t limit
) noexcept nogil:
    """Just past the last position before `at` whose bit has the value, or `limit` below it."""
    cdef uint64_t found
    while at > limit:
        found = (bits[(at - 1) >> 6] ^ <uint64_t>value - 1) << (-at & 63)
        if found:
            return max(at - leading_zeros(found), limit)
        at = (at - 1) & ~63u
    return limit
