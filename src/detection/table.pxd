"""What each word says for each language: a hash table from words to rows of weights.

A row is one cache line, with a byte for each language. Most words belong to one language, so
words share rows, and those in common use stay in the cache. A bucket is a cache line too.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from support.simd cimport find_tag


cdef enum:
    COLUMNS = 64
    UNDETERMINED = 0  # the column that stands for every language without one of its own
    BUCKET_ENTRIES = 16
    ROW_BITS = 19  # the low bits of an entry. The others are those of the word's hash.
    ROW_MASK = (1 << ROW_BITS) - 1
    UNKNOWN = 0  # the row of no weights
    SYLLABLE = 0  # as a length: one Chinese, Japanese or Korean character
    LENGTHS = 8  # the last stands for all longer words too
    ALPHABET_POINTS = 1 << 16

cdef struct Table:
    const uint32_t* buckets
    uint64_t bucket_count
    const uint8_t* weights  # [row][column]
    const uint8_t* alphabet  # by code point: whether some language has the letter
    uint16_t costs[LENGTHS]  # what a word says for UNDETERMINED
    uint16_t strange_cost  # what letters that no language has say for it


cdef inline bint in_alphabet(const Table* table, uint32_t point) noexcept nogil:
    return point < ALPHABET_POINTS and table.alphabet[point]


cdef inline uint32_t* bucket_of(const Table* table, uint64_t hash) noexcept nogil:
    return <uint32_t*>table.buckets + BUCKET_ENTRIES * ((hash >> 32) * table.bucket_count >> 32)


cdef inline uint32_t tag_of(uint64_t hash) noexcept nogil:
    return <uint32_t>hash & ~<uint32_t>ROW_MASK


cdef inline uint32_t row_of(const Table* table, uint64_t hash) noexcept nogil:
    """The last entry of a bucket is always empty, so the search ends within it."""
    cdef const uint32_t* bucket = bucket_of(table, hash)
    return bucket[find_tag(bucket, tag_of(hash), ROW_MASK) % BUCKET_ENTRIES] & ROW_MASK


cdef inline void add_word(const Table* table, uint64_t hash, uint32_t row) noexcept nogil:
    """Unless its bucket is full or has its tag already. So add the commonest words first."""
    cdef uint32_t* bucket = bucket_of(table, hash)
    cdef uint32_t place = find_tag(bucket, tag_of(hash), ROW_MASK)
    if place < BUCKET_ENTRIES - 1 and not bucket[place]:
        bucket[place] = tag_of(hash) | row
