"""Akimov's rules that reject a stem outright, and his filter: a Bloom filter with one hash."""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from dictionary.evidence cimport FIRST_GRADE
from dictionary.key cimport Stems
from support.block cimport ROOM, TEXT_BYTES, any_between
from support.buffers cimport readable
from text.bigram cimport table_sums
from text.symbols cimport BOUNDARY, Alphabet


# Bits of StemFaults.faults.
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

cdef struct StemRules:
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

cdef struct StemFaults:
    int32_t sums[SUMS][ROOM]
    uint8_t faults[ROOM]
    uint8_t terms[TEXT_BYTES]


cdef inline int bind_stem_rules(StemRules* rules, table, int shift) except -1:
    cdef int which
    rules.longest, rules.tripled_after = table.longest, table.tripled_after
    rules.vowel_run, rules.consonant_run = table.vowel_run, table.consonant_run
    rules.vowels, rules.consonants, rules.banned = table.vowels, table.consonants, table.banned
    rules.rare_below = table.rare_below
    for which in range(SUMS):
        rules.tables[which] = <uint8_t*>readable(table.bigrams[which], 1 << 2 * shift)
    rules.thresholds = <int32_t*>readable(
        table.thresholds, sizeof(int32_t) * SUMS * THRESHOLD_SIZES
    )
    rules.present = True
    return 0


cdef inline int bind_votes(Votes* votes, bits) except -1:
    votes[0] = Votes(<uint8_t*>readable(bits, 1), 8 * len(bits))
    return 0


cdef inline uint8_t letter_faults(
    const StemRules* rules, const uint8_t* symbols, uint32_t size
) noexcept nogil:
    cdef uint32_t k, vowels = 0, consonants = 0, same = 0
    cdef uint8_t faults = TOO_LONG * (size > rules.longest)
    for k in range(size):
        vowels = (vowels + 1) * (rules.vowels >> symbols[k] & 1)
        consonants = (consonants + 1) * (rules.consonants >> symbols[k] & 1)
        same = same * (symbols[k] == (symbols - 1)[k]) + 1
        faults |= VOWEL_RUN * (vowels >= rules.vowel_run)
        faults |= CONSONANT_RUN * (consonants >= rules.consonant_run)
        faults |= TRIPLED * (same >= 3 and size > rules.tripled_after)
        faults |= STRAY_APOSTROPHE * (rules.banned >> symbols[k] & 1)
    return faults


cdef inline void check_stems(
    uint8_t* evidence, StemFaults* checked, Stems* stems, const StemRules* rules,
    const Alphabet* alphabet
) noexcept nogil:
    """Give grade 1, which rejects, to each stem that breaks a rule, and grade 0 to the others.

    This overwrites the rows' symbols, so that each range holds only its stem.
    """
    cdef uint8_t* symbols = stems.symbols.data
    cdef int i, which, count = stems.symbols.count
    cdef uint32_t start, size
    for i in range(count):
        start, size = stems.stem.start[i], stems.stem.size[i]
        stems.symbols.ranges.start[i], stems.symbols.ranges.size[i] = start, size
        symbols[start - 1] = symbols[start + size] = BOUNDARY
        checked.faults[i] = letter_faults(rules, symbols + start, size)
    for which in range(SUMS):
        table_sums(
            checked.sums[which], checked.terms, &stems.symbols, alphabet, rules.tables[which], 0
        )
        for i in range(count):
            size = min(stems.stem.size[i], <uint32_t>THRESHOLD_SIZES - 1)
            if checked.sums[which][i] < rules.thresholds[which * THRESHOLD_SIZES + size]:
                checked.faults[i] |= LOW_SUM
    for i in range(count):
        start, size = stems.stem.start[i], stems.stem.size[i]
        if (
            rules.rare_below
            and any_between(checked.terms + start - 1, size + 1, 0, rules.rare_below - 1)
        ):
            checked.faults[i] |= RARE_BIGRAM
        evidence[i] = FIRST_GRADE + 2 * (checked.faults[i] != 0)


cdef inline void votes_probe(
    const Votes* votes, const uint64_t* hashes, uint8_t* found, int count
) noexcept nogil:
    cdef uint32_t at
    cdef int i
    for i in range(count):
        at = (hashes[i] >> 32) * votes.size >> 32
        found[i] |= (found[i] == FIRST_GRADE) & votes.bits[at >> 3] >> (at & 7)
