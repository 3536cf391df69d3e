"""How unlike a word a string is, which sets how many ribbon planes it must pass.

The cost is a sum of byte weights, in eighths of a plane: one for each bigram, and one each for the
string's size, for the sizes of its stem and suffix, and for a hash of its last three letters.
"""

from libc.stdint cimport int8_t, uint8_t, uint32_t

from text.bigram cimport table_sums
from support.block cimport FIRST_GRADE, ROOM, Block
from support.simd cimport load32
from text.symbols cimport Alphabet


cdef enum:
    FEATURES = 3
    SIZE_WEIGHTS = 25
    FIXED_WEIGHTS = SIZE_WEIGHTS + 14 * 8

cdef struct Scorer:
    const uint8_t* bigrams  # offset by 128
    const int8_t* weights
    uint32_t endings  # how many weights follow the fixed ones
    int bias
    int grades
    const uint8_t* depth  # by grade, which is half a plane of cost


cdef inline void find_features(Block* block, uint32_t endings) noexcept nogil:
    cdef uint32_t last_three[ROOM]
    cdef uint32_t size, suffix, ending
    cdef Py_ssize_t i, count = block.count
    for i in range(count):
        last_three[i] = load32(block.symbols + block.spelling.start[i] + block.spelling.size[i] - 3)
    for i in range(count):
        size = block.spelling.size[i]
        suffix = block.spelling.start[i] + size - block.stem.start[i] - block.stem.size[i]
        # A one-letter word must not see its neighbour, beyond the boundary.
        ending = last_three[i] & (0xFFFFFF if size > 1 else 0xFF0000 * size)
        ending = (<uint32_t>(ending * 0x9E3779B1u) >> 16) * endings >> 16
        block.features[0][i] = min(size, <uint32_t>SIZE_WEIGHTS - 1)
        block.features[1][i] = SIZE_WEIGHTS + 8 * min(block.stem.size[i], 13u) + min(suffix, 7u)
        block.features[2][i] = FIXED_WEIGHTS + ending


cdef inline void grade_rows(
    Block* block, const Scorer* scorer, const Alphabet* alphabet
) noexcept nogil:
    cdef const int8_t* weights = scorer.weights
    cdef const uint8_t* depth = scorer.depth
    cdef int bias = scorer.bias, last = scorer.grades - 1
    cdef Py_ssize_t i, count = block.count
    table_sums(block.sums, block, alphabet, scorer.bigrams, 128)
    find_features(block, scorer.endings)
    for i in range(count):
        block.sums[i] += bias + (
            weights[block.features[0][i]]
            + weights[block.features[1][i]]
            + weights[block.features[2][i]]
        )
    for i in range(count):
        block.evidence[i] = min(max(block.sums[i] >> 2, 0), last)
    for i in range(count):
        block.depth[i] = depth[block.evidence[i]]
    for i in range(count):
        block.evidence[i] = FIRST_GRADE + 2 * block.evidence[i]
