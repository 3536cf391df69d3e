"""Fold the characters past ASCII whose normal forms take just as many bytes, wherever they lie.

That is most of accented Latin, Greek and Cyrillic, in two bytes, and of Asian scripts, in three.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from support.block cimport RAW_BYTES
from support.simd cimport bytes_between, load32, low_bits, trailing_zeros, unlikely
from text.characters cimport COMPOSES, SPACE, STACKS, character, flags, normal_size


cdef enum:
    UNFINISHED_WORDS = (RAW_BYTES >> 6) + 10

cdef struct Triples:
    uint64_t plain  # a bit at each three-byte character that is its own normal form
    uint64_t stacking  # and at each that has the flag STACKS

cdef extern from *:
    """
    /* By the two bytes of a character: those of its normal form, else 1; 0 until known. */
    static uint16_t folded_pairs[1 << 16] __attribute__((unused));
    """
    uint16_t folded_pairs[1 << 16]


cdef inline uint16_t learn_pair(uint16_t pair) except 0 nogil:
    cdef uint64_t entry = character((pair & 31) << 6 | pair >> 8 & 63)
    cdef bint one_pair = normal_size(entry) == 2 and <uint8_t>entry >= 0xC2
    folded_pairs[pair] = entry if one_pair and not flags(entry) & (COMPOSES | STACKS | SPACE) else 1
    return folded_pairs[pair]


cdef inline uint64_t small_leads(const uint8_t* p) noexcept nogil:
    """The first bytes of à to ÿ, and of the small letters from U+0430 to U+045F."""
    return (
        bytes_between(p, 0xC3, 0xC3) & bytes_between(p + 1, 0xA0, 0xBF)
        | bytes_between(p, 0xD0, 0xD0) & bytes_between(p + 1, 0xB0, 0xBF)
        | bytes_between(p, 0xD1, 0xD1) & bytes_between(p + 1, 0x80, 0x9F)
    )


cdef inline int fold_pairs(uint8_t* chunk, uint64_t* leads) except -1 nogil:
    """Fold the two-byte characters at `leads`, and take out those that cannot be folded here."""
    cdef uint64_t left = leads[0]
    cdef uint16_t pair, normal
    while left:
        memcpy(&pair, chunk + trailing_zeros(left), 2)
        normal = folded_pairs[pair]
        if unlikely(normal <= 1) and (normal := normal or learn_pair(pair)) == 1:
            leads[0] ^= left & -left
        else:
            memcpy(chunk + trailing_zeros(left), &normal, 2)
        left &= left - 1
    return 0


cdef inline uint64_t syllable_leads(const uint8_t* p) noexcept nogil:
    """The first bytes of most Han characters, Hangul syllables and kana, which never change."""
    return bytes_between(p + 2, 0x80, 0xBF) & (
        bytes_between(p, 0xE4, 0xE9)
        | bytes_between(p, 0xEB, 0xEC)
        | bytes_between(p, 0xEA, 0xEA) & bytes_between(p + 1, 0xB0, 0xBF)
        | bytes_between(p, 0xED, 0xED) & bytes_between(p + 1, 0x80, 0x9D)
        | bytes_between(p, 0xE3, 0xE3) & bytes_between(p + 1, 0x81, 0x81)
    )


cdef inline int find_triples(Triples* found, const uint8_t* chunk, uint64_t among) except -1 nogil:
    cdef uint64_t entry, lowest, plain, stacking = 0
    cdef uint32_t given
    # E2 starts punctuation and symbols, which come singly: this loop would not speed them up.
    among &= bytes_between(chunk, 0xE0, 0xEF) & ~bytes_between(chunk, 0xE2, 0xE2)
    among &= bytes_between(chunk + 1, 0x80, 0xBF) & ~(
        bytes_between(chunk, 0xED, 0xED) & bytes_between(chunk + 1, 0xA0, 0xBF)  # surrogates
    )
    plain = among & syllable_leads(chunk) if among else 0
    among ^= plain
    while among:  # bytes that are not UTF-8 differ from the normal form that they seem to have
        given, lowest = load32(chunk + trailing_zeros(among)) & 0xFFFFFF, among & -among
        entry = character((given & 15) << 12 | (given >> 8 & 63) << 6 | given >> 16 & 63)
        plain |= lowest * ((<uint32_t>entry == given) & (flags(entry) & (COMPOSES | SPACE) == 0))
        stacking |= lowest * (flags(entry) & STACKS != 0)
        among ^= lowest
    found[0] = Triples(plain, stacking)
    return 0


cdef inline int fold_in_place(
    uint64_t* unfinished, uint8_t* text, uint32_t first, uint32_t size, const uint64_t* wanted
) except -1 nogil:
    """Set a bit in `unfinished` for each byte that cannot be folded here. Return whether any is.

    `wanted` has a bit for each byte that matters, or is NULL for all. `first` is a multiple of 64,
    and no character spans it. It may write one byte past the size.
    """
    cdef uint32_t base
    cdef uint64_t leads, odd, seen = 0, carry = 0, stack_carry = 0
    cdef uint8_t* chunk
    cdef Triples triples
    for base in range(first, size, 64):
        chunk, triples = text + base, Triples(0, 0)
        odd = bytes_between(chunk, 0x80, 0xFF) & low_bits(size - base)
        if wanted != NULL:
            odd &= wanted[base >> 6]
        leads = small_leads(chunk)
        odd, carry = odd & ~(leads | leads << 1 | carry), leads >> 63
        if odd:
            leads = odd & bytes_between(chunk, 0xC2, 0xDF) & bytes_between(chunk + 1, 0x80, 0xBF)
            fold_pairs(chunk, &leads)
            odd, carry = odd & ~(3 * leads), carry | leads >> 63
        if odd:
            find_triples(&triples, chunk, odd)
            odd &= ~(7 * triples.plain)
            odd |= triples.stacking & (triples.stacking << 3 | stack_carry)
            carry |= triples.plain >> 62 | triples.plain >> 63
        stack_carry = triples.stacking >> 61
        unfinished[base >> 6] = odd
        seen |= odd
    return seen != 0
