"""Fold the characters past ASCII whose normal forms take just as many bytes, wherever they lie.

That is most of accented Latin, Greek and Cyrillic, in two bytes, and of Asian scripts, in three.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from support.bitmap cimport spilled, spread, words_with_bits
from support.block cimport RAW_BYTES
from support.simd cimport (
    Hits, bytes_where, hits_between, hits_equal, load32, trailing_zeros, unlikely
)
from support.utf8 cimport point_of_three
from text.characters cimport COMPOSES, SPACE, STACKS, character, flags, normal_size
from text.pages cimport UNCHANGED, PageHits, search_page


cdef enum:
    UNFINISHED_WORDS = (RAW_BYTES >> 6) + 10

cdef struct Triples:
    uint64_t plain  # a bit at each three-byte character that is its own normal form
    uint64_t stacking  # and at each that has the flag STACKS

# Characters with the flag STACKS, in 64 bytes.
cdef struct Stacks:
    uint64_t leads
    uint64_t after  # the bytes that follow one
    uint64_t after_in_next  # the same in the next 64 bytes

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


cdef inline Hits small_leads(const uint8_t* p) noexcept nogil:
    """The first bytes of à to ÿ, and of the small letters from U+0430 to U+045F."""
    return (
        hits_equal(p, 0xC3) & hits_between(p + 1, 0xA0, 0xBF)
        | hits_equal(p, 0xD0) & hits_between(p + 1, 0xB0, 0xBF)
        | hits_equal(p, 0xD1) & hits_between(p + 1, 0x80, 0x9F)
    )


cdef inline Hits pair_leads(const uint8_t* p) noexcept nogil:
    return hits_between(p, 0xC2, 0xDF) & hits_between(p + 1, 0x80, 0xBF)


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


cdef inline Hits syllable_leads(const uint8_t* p) noexcept nogil:
    """The first bytes of most Han characters, Hangul syllables and kana, which never change."""
    return hits_between(p + 2, 0x80, 0xBF) & (
        hits_between(p, 0xE4, 0xE9)
        | hits_between(p, 0xEB, 0xEC)
        | hits_equal(p, 0xEA) & hits_between(p + 1, 0xB0, 0xBF)
        | hits_equal(p, 0xED) & hits_between(p + 1, 0x80, 0x9D)
        | hits_equal(p, 0xE3) & hits_equal(p + 1, 0x81)
    )


cdef inline Hits triple_leads(const uint8_t* p) noexcept nogil:
    """E2 starts punctuation and symbols, which come singly: no loop would speed them up."""
    return hits_between(p, 0xE0, 0xEF) & hits_between(p + 1, 0x80, 0xBF) & ~(
        hits_equal(p, 0xE2) | hits_equal(p, 0xED) & hits_between(p + 1, 0xA0, 0xBF)  # surrogates
    )


cdef inline int find_triples(Triples* found, const uint8_t* chunk, uint64_t among) except -1 nogil:
    cdef uint64_t entry, lowest, plain, stacking = 0
    cdef uint32_t given
    among &= bytes_where(triple_leads, chunk)
    plain = among & bytes_where(syllable_leads, chunk) if among else 0
    among ^= plain
    while among:  # bytes that are not UTF-8 differ from the normal form that they seem to have
        given, lowest = load32(chunk + trailing_zeros(among)) & 0xFFFFFF, among & -among
        entry = character(point_of_three(given))
        plain |= lowest * ((<uint32_t>entry == given) & (flags(entry) & (COMPOSES | SPACE) == 0))
        stacking |= lowest * (flags(entry) & STACKS != 0)
        among ^= lowest
    found[0] = Triples(plain, stacking)
    return 0


cdef inline void finish(uint64_t* unfinished, uint64_t leads, int size) noexcept nogil:
    unfinished[0] &= ~spread(leads, size)
    unfinished[1] &= ~spilled(leads, size)


cdef inline void add_stacking(Stacks* stacks, uint64_t leads, int size) noexcept nogil:
    stacks.leads |= leads
    stacks.after |= leads << size
    stacks.after_in_next |= leads >> 64 - size


cdef inline int fold_chunk(uint64_t* unfinished, Stacks* stacks, uint8_t* chunk) except -1 nogil:
    """Fold the unfinished characters that start in 64 bytes, and clear their bits."""
    cdef uint64_t leads
    cdef Triples triples
    cdef PageHits page
    search_page(&page, chunk, unfinished[0], UNCHANGED)
    finish(unfinished, page.in_first_set | page.in_second_set, page.size)
    add_stacking(stacks, page.in_second_set, page.size)
    if unfinished[0]:
        leads = unfinished[0] & bytes_where(pair_leads, chunk)
        fold_pairs(chunk, &leads)
        finish(unfinished, leads, 2)
    if unfinished[0]:
        find_triples(&triples, chunk, unfinished[0])
        finish(unfinished, triples.plain, 3)
        add_stacking(stacks, triples.stacking, 3)
    unfinished[0] |= stacks.leads & stacks.after  # two in a row may change places
    return 0


cdef inline int fold_in_place(
    uint64_t* unfinished, uint8_t* text, uint32_t first, uint32_t size
) except -1 nogil:
    """Fold the bytes that have a bit in `unfinished`, and clear it. Return whether any is left.

    `first` is a multiple of 64, and no character spans it. It may write one byte past the last bit.
    """
    cdef uint32_t chosen[UNFINISHED_WORDS]
    cdef Py_ssize_t i, j, last = -1, end = (size + 63) >> 6
    cdef uint64_t leads, carry = 0, left = 0
    cdef Stacks stacks = Stacks(0, 0, 0)
    for j in range(words_with_bits(chosen, unfinished, first >> 6, end)):
        i = chosen[j]
        leads = bytes_where(small_leads, text + 64 * i) & unfinished[i]
        unfinished[i], carry = unfinished[i] & ~(spread(leads, 2) | carry), spilled(leads, 2)
    for j in range(words_with_bits(chosen, unfinished, first >> 6, end)):
        i = chosen[j]
        stacks, last = Stacks(0, stacks.after_in_next if i == last + 1 else 0, 0), i
        fold_chunk(unfinished + i, &stacks, text + 64 * i)
        left |= unfinished[i]
    return left != 0
