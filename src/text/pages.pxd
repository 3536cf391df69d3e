"""What is known of an alphabet's characters, for 64 bytes of text at once.

Most alphabets lie within one page of 128 code points. A set of a page's characters is 16 bytes,
which one vector instruction searches. This is only a shortcut: the callers go on to look at each
character that it does not find.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from support.simd cimport (
    CAN_LOOK_UP, VECTORS, WIDTH, Hits, bits_of, bytes_between, hits_between, hits_equal,
    hits_in_page, popcount, trailing_zeros, unlikely,
)
from support.utf8 cimport Decoded, decode, encode
from text.characters cimport COMPOSES, LETTER, MARK, SPACE, STACKS, character, flags


cdef enum:
    PAGE_POINTS = 128
    LAST_LEAD = 0xE1  # after U+1FFF come punctuation, and scripts of thousands of characters
    FEWEST_BYTES = 8  # fewer are read sooner one by one

# The sets of a page. They are asked for in twos.
cdef enum:
    LETTERS = 0
    MARKS = 1
    UNCHANGED = 2  # its own normal form, with none of the flags COMPOSES, SPACE and STACKS
    STACKING = 3  # the same, but with STACKS

cdef extern from *:
    """
    /* By page and set. Threads may race: all write the same, and an empty set is never wrong. */
    static uint64_t page_sets[64][4][2] __attribute__((unused));
    static volatile uint8_t page_is_known[64] __attribute__((unused));
    """
    uint64_t page_sets[64][4][2]
    uint8_t page_is_known[64]

# Some characters of one page, by their first bytes.
cdef struct PageHits:
    uint64_t in_first_set
    uint64_t in_second_set
    uint32_t size  # of each, in bytes


cdef inline int learn_page(uint32_t page) except -1 nogil:
    cdef uint64_t entry, bit, letters, marks, unchanged, stacking
    cdef uint32_t half, point, given
    for half in range(2):
        letters = marks = unchanged = stacking = 0
        for point in range(PAGE_POINTS * page + 64 * half, PAGE_POINTS * page + 64 * half + 64):
            entry, bit, given = character(point), 1ULL << (point & 63), 0
            encode(<uint8_t*>&given, point)
            letters |= bit * (flags(entry) & LETTER != 0)
            marks |= bit * (flags(entry) & MARK != 0)
            unchanged |= bit * (<uint32_t>entry == given and not flags(entry) & (COMPOSES | SPACE))
            stacking |= bit * (flags(entry) & STACKS != 0)
        page_sets[page][LETTERS][half], page_sets[page][MARKS][half] = letters, marks
        page_sets[page][UNCHANGED][half] = unchanged & ~stacking
        page_sets[page][STACKING][half] = unchanged & stacking
    page_is_known[page] = True
    return 0


cdef inline int search_page(
    PageHits* found, const uint8_t* p, uint64_t wide, int first_set
) except -1 nogil:
    """Find the characters of two sets, in the page of the first that may be in an alphabet.

    Only those whose first bytes are in `wide` are looked at.
    """
    cdef Hits in_first[VECTORS]
    cdef Hits in_second[VECTORS]
    cdef Hits in_page
    cdef const uint8_t* ending
    cdef int i
    found[0] = PageHits(0, 0, 2)
    if not CAN_LOOK_UP or popcount(wide) < FEWEST_BYTES:
        return 0
    cdef uint64_t leads = wide & bytes_between(p, 0xC3, LAST_LEAD)
    if not leads:
        return 0
    cdef const uint8_t* sample = p + trailing_zeros(leads)
    cdef Decoded first = decode(sample, 3)
    if first.size == 1:
        return 0
    cdef uint32_t page = first.point // PAGE_POINTS
    if unlikely(not page_is_known[page]):
        learn_page(page)
    cdef uint8_t low = sample[first.size - 2] & ~1
    cdef const uint64_t* sets = <const uint64_t*>page_sets[page][first_set]
    for i in range(VECTORS):
        ending = p + WIDTH * i + first.size - 2  # of a character: its last two bytes
        in_page = hits_between(ending, low, low + 1) & hits_between(ending + 1, 0x80, 0xBF)
        if first.size == 3:
            in_page &= hits_equal(ending - 1, sample[0])
        in_first[i] = in_page & hits_in_page(ending, sets)
        in_second[i] = in_page & hits_in_page(ending, sets + 2)
    found[0] = PageHits(leads & bits_of(in_first), leads & bits_of(in_second), first.size)
    return 0
