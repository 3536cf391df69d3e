"""What is known of each code point. _native/unicode.py describes one when it is first met."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from support.simd cimport Hits, hits_between, unlikely


# A character's flags.
cdef enum:
    COMPOSES = 1  # it and the character before it are one cluster, which needs unicodedata
    STACKS = 2  # it stays in the cluster, which needs unicodedata only if it has two of these
    SPACE = 4
    LETTER = 8
    UPPER = 16
    MARK = 32
    DIGIT = 64
    APOSTROPHE = 128
    HYPHEN = 256
    CASED = 512
    LOOKALIKE = 1024  # drawn like a letter of another script
    DESCRIBED = 2048  # so that no entry is 0

# Where each field of an entry starts. Its lowest 32 bits are the normal form's UTF-8.
cdef enum:
    SIZE_AT = 32
    FLAGS_AT = 35
    BASE_AT = 47
    SCRIPT_AT = 52
    SCRIPTS = 1 << (64 - SCRIPT_AT)

cdef extern from *:
    """
    /* By code point; 0 until described. Only the pages that get used cost memory. */
    static volatile uint64_t character_table[0x110000] __attribute__((unused));
    """
    uint64_t character_table[0x110000]


cdef inline int describe_character(uint32_t point) except -1 with gil:
    from wordclf_fast._native.unicode import describe
    cdef uint64_t size, traits, base, number
    utf8, traits, base, number = describe(chr(point))
    size = len(utf8)
    character_table[point] = (
        <uint64_t>int.from_bytes(utf8, "little")
        | size << SIZE_AT
        | (traits | DESCRIBED) << FLAGS_AT
        | (base & 31) << BASE_AT
        | number << SCRIPT_AT
    )
    return 0


cdef inline uint32_t field(uint64_t entry, int start, int end) noexcept nogil:
    return entry >> start & ((1ULL << (end - start)) - 1)


cdef inline uint64_t character(uint32_t point) except 0 nogil:
    cdef uint64_t entry = character_table[point]
    if unlikely(entry == 0):
        describe_character(point)
        return character_table[point]
    return entry


cdef inline uint32_t normal_size(uint64_t entry) noexcept nogil:
    return field(entry, SIZE_AT, FLAGS_AT)


cdef inline uint32_t flags(uint64_t entry) noexcept nogil:
    return field(entry, FLAGS_AT, BASE_AT)


cdef inline uint8_t base_letter(uint64_t entry) noexcept nogil:
    """The small ASCII letter that a letter is built on, or 0."""
    cdef uint8_t place = field(entry, BASE_AT, SCRIPT_AT)
    return place and place + c"a" - 1


cdef inline uint32_t script(uint64_t entry) noexcept nogil:
    return entry >> SCRIPT_AT


cdef inline bint is_space(uint8_t byte) noexcept nogil:
    """The ASCII characters that str.strip removes: 9 to 13, and 28 to 32."""
    return byte <= 32 and 0x1F0003E00ULL >> byte & 1


cdef inline Hits spaces(const uint8_t* p) noexcept nogil:
    """The same for a vector."""
    return hits_between(p, 9, 13) | hits_between(p, 28, 32)
