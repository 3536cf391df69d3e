"""Stage 5, for models that miss no word: a split-block Bloom filter.

The top half of a hash picks a block of 8 or 16 words of 32 bits, and the bottom half picks one
bit in each word, so a lookup reads one cache line (Putze, Sanders and Singler, "Cache-, hash-
and space-efficient Bloom filters", 2007).
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from support.block cimport ROOM, rounded
from support.buffers cimport readable
from support.simd cimport missing_bits, missing_bits8, prefetch


cdef extern from *:
    """
    /* Odd multipliers: the first 32 bits of the fractions of the square roots of 16 primes. */
    static const uint32_t BLOOM_FACTORS[16] = {
        0x6a09e667, 0xbb67ae85, 0x3c6ef373, 0xa54ff53b, 0x510e527f, 0x9b05688d, 0x1f83d9ab,
        0x5be0cd19, 0xcbbb9d5d, 0x629a292b, 0x9159015b, 0x152fecd9, 0x67332667, 0x8eb44a87,
        0xdb0c2e0d, 0x47b5481d};
    """
    const uint32_t BLOOM_FACTORS[16]

cdef enum:
    AHEAD = 40  # how many rows ahead blocks are prefetched

cdef struct Bloom:
    uint32_t* words
    uint32_t blocks
    uint32_t block_words


cdef inline int bind_bloom(Bloom* bloom, table) except -1:
    """A table of None leaves the filter with no blocks."""
    if table is not None:
        bloom.block_words = table.block_words
        bloom.blocks = len(table.bits) // (sizeof(uint32_t) * bloom.block_words)
        bloom.words = <uint32_t*>readable(table.bits, len(table.bits))
    return 0


cdef inline uint32_t block_start(const Bloom* bloom, uint64_t hash) noexcept nogil:
    return <uint32_t>((hash >> 32) * bloom.blocks >> 32) * bloom.block_words


cdef inline void fetch_block(const Bloom* bloom, uint64_t hash) noexcept nogil:
    prefetch(bloom.words + block_start(bloom, hash))


cdef inline void bloom_add(Bloom* bloom, uint64_t hash) noexcept nogil:
    cdef uint32_t j, start = block_start(bloom, hash)
    for j in range(bloom.block_words):
        bloom.words[start + j] |= 1u << (<uint32_t>(<uint32_t>hash * BLOOM_FACTORS[j]) >> 27)


cdef inline bint bloom_has(const Bloom* bloom, uint64_t hash) noexcept nogil:
    cdef const uint32_t* words = bloom.words + block_start(bloom, hash)
    cdef uint8_t missing = missing_bits(words, hash, BLOOM_FACTORS)
    if bloom.block_words > 8:
        missing |= missing_bits(words + 8, hash, BLOOM_FACTORS + 8)
    return not missing


cdef inline void bloom_probe(
    const Bloom* shared, const uint64_t* hashes, uint8_t* found, int count
) noexcept nogil:
    """Both arrays have ROOM entries. The loops run past `count`, which is safe for any hash."""
    cdef Bloom bloom = shared[0]
    cdef uint32_t starts[ROOM]
    cdef uint8_t missing[ROOM]
    cdef Py_ssize_t i, j
    for i in range(rounded(count, 16)):
        starts[i] = block_start(&bloom, hashes[i])
    memset(starts + rounded(count, 16), 0, 4 * AHEAD)
    for i in range(min(count, AHEAD)):
        prefetch(bloom.words + starts[i])
    for i in range(0, count, 8):
        for j in range(8):
            prefetch(bloom.words + starts[i + j + AHEAD])
        missing_bits8(missing + i, bloom.words, starts + i, hashes + i, BLOOM_FACTORS)
    for i in range(rounded(count, 64)):
        found[i] = not missing[i]
    if bloom.block_words > 8:
        for i in range(0, count, 8):
            missing_bits8(missing + i, bloom.words + 8, starts + i, hashes + i, BLOOM_FACTORS + 8)
        for i in range(rounded(count, 64)):
            found[i] &= not missing[i]
