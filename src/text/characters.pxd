"""What is known of each code point, from the table that _native/unicode.py fills on demand."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from support.simd cimport unlikely


# An entry, from its lowest bit: the normal form's UTF-8 (32 bits), its size (3), these flags (10),
# an ASCII base letter (7) and a script (12). unicode.py writes the same layout.
cdef enum:
    COMPOSES = 1  # the string needs unicodedata
    STACKS = 2  # so it does if two of these meet, since they may be reordered
    SPACE = 4
    LETTER = 8
    UPPER = 16
    MARK = 32
    DIGIT = 64
    APOSTROPHE = 128
    HYPHEN = 256
    SCRIPTS = 4096

cdef extern from *:
    """
    static const volatile uint64_t *character_table;
    """
    const uint64_t* character_table


cdef inline int derive(uint32_t point) except -1 with gil:
    from wordclf_fast._native.unicode import derive_entry
    derive_entry(point)
    return 0


cdef inline uint64_t character(uint32_t point) except 0 nogil:
    if unlikely(character_table[point] == 0):
        derive(point)
    return character_table[point]


cdef inline uint32_t normal_size(uint64_t entry) noexcept nogil:
    return entry >> 32 & 7


cdef inline uint32_t flags(uint64_t entry) noexcept nogil:
    return entry >> 35 & 1023


cdef inline uint8_t base_letter(uint64_t entry) noexcept nogil:
    return entry >> 45 & 127


cdef inline uint32_t script(uint64_t entry) noexcept nogil:
    return entry >> 52


cdef inline bint is_space(uint8_t byte) noexcept nogil:
    """The ASCII characters that str.strip removes."""
    return byte <= 32 and 0x1F0003E00ULL >> byte & 1
