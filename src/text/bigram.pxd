"""The table-sum kernel: add a byte table's entries over each word's bigrams."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from support.block cimport Block, rounded
from support.simd cimport map_pairs, sum32, unlikely
from text.symbols cimport Alphabet


cdef enum:
    # A byte b of the log-odds table stands for (b - EVEN_ODDS) / PER_NAT.
    EVEN_ODDS = 184
    PER_NAT = 16


cdef inline void table_sums(
    int32_t* sums, Block* block, const Alphabet* alphabet, const uint8_t* table, int zero
) noexcept nogil:
    """For each spelled row, the sum of (entry - zero). Leaves the entries in block.terms."""
    cdef size_t base, left, total
    cdef const uint8_t* terms
    cdef int shift = alphabet.shift, rows = alphabet.count
    cdef Py_ssize_t j, count = block.picked_count
    for base in range(0, block.symbol_size, 64):
        if shift == 5:  # constant arguments let the compiler unroll the usual case
            map_pairs(block.terms + base, block.symbols + base, table, 5, 32)
        else:
            map_pairs(block.terms + base, block.symbols + base, table, 6, rows)
    for j in range(count):
        terms = block.terms + block.spelling.start[j] - 1
        left = block.spelling.size[j] + 1
        total = 0
        while unlikely(left > 32):
            total += sum32(terms, 32)
            terms += 32
            left -= 32
        sums[j] = total + sum32(terms, left)
    for j in range(rounded(count, 16)):
        sums[j] -= zero * (block.spelling.size[j] + 1)
