"""Compounds, for a model that knows which forms may begin, continue and end one.

One filter holds all the parts. A part's hash is multiplied by an odd number for its role.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from dictionary.bloom cimport Bloom, bloom_has
from dictionary.xxh3 cimport hash_key
from support.simd cimport trailing_zeros
from support.utf8 cimport continues


cdef enum:
    FIRST_PART = 1
    MIDDLE_PART = 3
    LAST_PART = 5
    NO_COMPOUND = 7  # a whole word that is forbidden, though its parts may join


cdef inline bint has_role(
    const Bloom* parts, const uint8_t* text, uint32_t size, uint64_t role
) noexcept nogil:
    return bloom_has(parts, hash_key(text, size) * role)


cdef inline bint joins_parts(const Bloom* parts, const uint8_t* text, uint32_t size) noexcept nogil:
    """For a normal form of under 64 bytes."""
    cdef uint64_t starts = 1  # where a part may start
    cdef uint32_t start, end
    while starts:
        start = trailing_zeros(starts)
        starts &= starts - 1
        if start and has_role(parts, text + start, size - start, LAST_PART):
            return not has_role(parts, text, size, NO_COMPOUND)
        for end in range(start + 1, size):
            if not continues(text[end]) and has_role(
                parts, text + start, end - start, MIDDLE_PART if start else FIRST_PART
            ):
                starts |= 1ULL << end
    return False
