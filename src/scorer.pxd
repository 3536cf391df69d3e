"""How unlike a word a string is, which sets how many ribbon planes it must pass.

The cost is a sum of byte weights, in eighths of a plane: one for each bigram, and one each for the
string's size, for the sizes of its stem and suffix, and for a hash of its last three letters.
"""

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t

from bigram cimport table_sums
from block cimport FIRST_GRADE, Block
from simd cimport load64
from spell cimport Alphabet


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


cdef inline void find_features(uint16_t* features, const Block* block, uint32_t endings, int i) noexcept nogil:
    cdef uint32_t size = block.spelling.size[i], end = block.spelling.start[i] + size
    cdef uint32_t suffix = end - block.stem.start[i] - block.stem.size[i]
    # A one-letter word must not see its neighbour, beyond the boundary.
    cdef uint32_t ending = load64(block.symbols + end - 3) & (0xFFFFFF if size > 1 else 0xFF0000 * size)
    features[0] = min(size, <uint32_t>SIZE_WEIGHTS - 1)
    features[1] = SIZE_WEIGHTS + 8 * min(block.stem.size[i], 13u) + min(suffix, 7u)
    features[2] = FIXED_WEIGHTS + ((<uint32_t>(ending * 0x9E3779B1u) >> 16) * endings >> 16)


cdef inline void grade_rows(Block* block, const Scorer* scorer, const Alphabet* alphabet) noexcept nogil:
    cdef uint16_t features[FEATURES]
    cdef const int8_t* weights = scorer.weights
    cdef uint32_t endings = scorer.endings
    cdef int i, grade, count = block.count, bias = scorer.bias, last = scorer.grades - 1
    table_sums(block.sums, block, alphabet, scorer.bigrams, 128)
    for i in range(count):
        find_features(features, block, endings, i)
        block.sums[i] += bias + weights[features[0]] + weights[features[1]] + weights[features[2]]
    for i in range(count):
        grade = min(max(block.sums[i] >> 2, 0), last)
        block.evidence[i] = FIRST_GRADE + 2 * grade
    for i in range(count):
        block.depth[i] = scorer.depth[(block.evidence[i] - FIRST_GRADE) >> 1]
