"""Akimov's rules on the shape of a stem, and his filter: a Bloom filter with one hash."""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from text.bigram cimport table_sums
from support.block cimport FIRST_GRADE, Block, any_between
from text.symbols cimport BOUNDARY, Alphabet


# Bits of Block.faults.
cdef enum:
    TOO_LONG = 1
    VOWEL_RUN = 2
    CONSONANT_RUN = 4
    TRIPLED = 8
    STRAY_APOSTROPHE = 16
    RARE_BIGRAM = 32
    LOW_SUM = 64

cdef enum:
    SUMS = 3  # of p, of sqrt p and of log p
    THRESHOLD_SIZES = 24

cdef struct Shape:
    bint present
    uint32_t longest
    uint32_t vowel_run
    uint32_t consonant_run
    uint32_t tripled_after
    uint64_t vowels  # sets of symbols
    uint64_t consonants
    uint64_t banned
    uint8_t rare_below  # on the scale of the log table
    const uint8_t* tables[SUMS]
    const int32_t* thresholds  # [sum * THRESHOLD_SIZES + size]

cdef struct Votes:
    const uint8_t* bits
    uint32_t size


cdef inline uint8_t letter_faults(
    const Shape* shape, const uint8_t* symbols, uint32_t size
) noexcept nogil:
    cdef uint32_t k, vowels = 0, consonants = 0, same = 0
    cdef uint8_t faults = TOO_LONG * (size > shape.longest)
    for k in range(size):
        vowels = (vowels + 1) * (shape.vowels >> symbols[k] & 1)
        consonants = (consonants + 1) * (shape.consonants >> symbols[k] & 1)
        same = same * (symbols[k] == (symbols - 1)[k]) + 1
        faults |= VOWEL_RUN * (vowels >= shape.vowel_run)
        faults |= CONSONANT_RUN * (consonants >= shape.consonant_run)
        faults |= TRIPLED * (same >= 3 and size > shape.tripled_after)
        faults |= STRAY_APOSTROPHE * (shape.banned >> symbols[k] & 1)
    return faults


cdef inline void check_shapes(
    Block* block, const Shape* shape, const Alphabet* alphabet
) noexcept nogil:
    """A row with a fault gets the second grade, which rejects. Respells each row as its stem."""
    cdef int i, which
    cdef uint32_t start, size
    for i in range(block.count):
        start, size = block.stem.start[i], block.stem.size[i]
        block.spelling.start[i], block.spelling.size[i] = start, size
        block.symbols[start - 1] = block.symbols[start + size] = BOUNDARY
        block.faults[i] = letter_faults(shape, block.symbols + start, size)
    for which in range(SUMS):
        table_sums(block.shape_sums[which], block, alphabet, shape.tables[which], 0)
        for i in range(block.count):
            size = min(block.stem.size[i], <uint32_t>THRESHOLD_SIZES - 1)
            if block.shape_sums[which][i] < shape.thresholds[which * THRESHOLD_SIZES + size]:
                block.faults[i] |= LOW_SUM
    for i in range(block.count):
        start, size = block.stem.start[i], block.stem.size[i]
        if (
            shape.rare_below
            and any_between(block.terms + start - 1, size + 1, 0, shape.rare_below - 1)
        ):
            block.faults[i] |= RARE_BIGRAM
        block.evidence[i] = FIRST_GRADE + 2 * (block.faults[i] != 0)


cdef inline void votes_probe(
    const Votes* votes, const uint64_t* hashes, uint8_t* found, int count
) noexcept nogil:
    cdef uint32_t at
    cdef int i
    for i in range(count):
        at = (hashes[i] >> 32) * votes.size >> 32
        found[i] |= (found[i] == FIRST_GRADE) & votes.bits[at >> 3] >> (at & 7)
