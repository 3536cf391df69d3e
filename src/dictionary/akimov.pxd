"""Akimov's rules on the shape of a stem, and his filter: a Bloom filter with one hash."""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from dictionary.evidence cimport FIRST_GRADE
from dictionary.key cimport Stems
from support.block cimport ROOM, TEXT_BYTES, any_between
from support.buffers cimport readable
from text.bigram cimport table_sums
from text.symbols cimport BOUNDARY, Alphabet


# Bits of Shapes.faults.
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
    THRESHOLD_SIZES = 24  # longer stems share the last thresholds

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

cdef struct Shapes:
    int32_t sums[SUMS][ROOM]
    uint8_t faults[ROOM]
    uint8_t terms[TEXT_BYTES]


cdef inline int bind_shape(Shape* shape, tuple tables, int shift) except -1:
    cdef int which
    limits, symbol_sets, shape.rare_below, bigrams, thresholds = tables
    shape.longest, shape.vowel_run, shape.consonant_run, shape.tripled_after = limits
    shape.vowels, shape.consonants, shape.banned = symbol_sets
    for which in range(SUMS):
        shape.tables[which] = <uint8_t*>readable(bigrams[which], 1 << 2 * shift)
    shape.thresholds = <int32_t*>readable(thresholds, sizeof(int32_t) * SUMS * THRESHOLD_SIZES)
    shape.present = True
    return 0


cdef inline int bind_votes(Votes* votes, bits) except -1:
    votes[0] = Votes(<uint8_t*>readable(bits, 1), 8 * len(bits))
    return 0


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
    uint8_t* evidence, Shapes* shapes, Stems* stems, const Shape* shape, const Alphabet* alphabet
) noexcept nogil:
    """A row with a fault gets the second grade, which rejects. Cuts symbols down to the stems."""
    cdef uint8_t* symbols = stems.symbols.data
    cdef int i, which, count = stems.symbols.count
    cdef uint32_t start, size
    for i in range(count):
        start, size = stems.stem.start[i], stems.stem.size[i]
        stems.symbols.ranges.start[i], stems.symbols.ranges.size[i] = start, size
        symbols[start - 1] = symbols[start + size] = BOUNDARY
        shapes.faults[i] = letter_faults(shape, symbols + start, size)
    for which in range(SUMS):
        table_sums(
            shapes.sums[which], shapes.terms, &stems.symbols, alphabet, shape.tables[which], 0
        )
        for i in range(count):
            size = min(stems.stem.size[i], <uint32_t>THRESHOLD_SIZES - 1)
            if shapes.sums[which][i] < shape.thresholds[which * THRESHOLD_SIZES + size]:
                shapes.faults[i] |= LOW_SUM
    for i in range(count):
        start, size = stems.stem.start[i], stems.stem.size[i]
        if (
            shape.rare_below
            and any_between(shapes.terms + start - 1, size + 1, 0, shape.rare_below - 1)
        ):
            shapes.faults[i] |= RARE_BIGRAM
        evidence[i] = FIRST_GRADE + 2 * (shapes.faults[i] != 0)


cdef inline void votes_probe(
    const Votes* votes, const uint64_t* hashes, uint8_t* found, int count
) noexcept nogil:
    cdef uint32_t at
    cdef int i
    for i in range(count):
        at = (hashes[i] >> 32) * votes.size >> 32
        found[i] |= (found[i] == FIRST_GRADE) & votes.bits[at >> 3] >> (at & 7)
