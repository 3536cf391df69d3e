"""The table-sum kernel: add a byte table's entries over each word's bigrams."""

from libc.stdint cimport int32_t, uint8_t

from support.block cimport sum_ranges
from support.simd cimport map_pairs
from text.symbols cimport Alphabet, Symbols


cdef enum:
    # A byte b of the log-odds table stands for (b - EVEN_ODDS) / STEPS_PER_NAT.
    # That spans -11.5 to 4.4 nats, and no odds over 64 symbols are above log 63.
    EVEN_ODDS = 184
    STEPS_PER_NAT = 16


cdef inline void table_sums(
    int32_t* sums, uint8_t* terms, const Symbols* symbols, const Alphabet* alphabet,
    const uint8_t* table, int zero
) noexcept nogil:
    """For each row, the sum of (entry - zero). Leaves the entries in `terms`."""
    cdef size_t base
    cdef int shift = alphabet.shift, rows = alphabet.count
    for base in range(0, symbols.size, 64):
        if shift == 5:  # constant arguments let the compiler unroll the usual case
            map_pairs(terms + base, symbols.data + base, table, 5, 32)
        else:
            map_pairs(terms + base, symbols.data + base, table, 6, rows)
    sum_ranges(sums, terms - 1, &symbols.ranges, symbols.count, zero)
