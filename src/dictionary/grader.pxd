"""How unlike a word a string is, which sets how many ribbon planes it must pass.

The cost is a sum of byte weights, in eighths of a plane: one for each bigram, and one each for the
string's size, for the sizes of its stem and suffix, and for a hash of its last three letters. Its
grade is the cost in half planes.
"""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint16_t, uint32_t

from dictionary.evidence cimport FIRST_GRADE
from dictionary.key cimport Stems
from support.block cimport ROOM, TEXT_BYTES, Ranges, rounded
from support.buffers cimport readable
from support.simd cimport load32, map_ascii
from text.bigram cimport table_sums
from text.symbols cimport Alphabet


cdef enum:
    FEATURES = 3
    # Larger sizes are rare, and share the last weight.
    WORD_SIZES = 25
    STEM_SIZES = 14
    SUFFIX_SIZES = 8
    FIXED_WEIGHTS = WORD_SIZES + STEM_SIZES * SUFFIX_SIZES
    NO_COST = 128  # the byte of the bigram table that stands for a cost of 0

cdef struct Grader:
    const uint8_t* bigrams
    const int8_t* weights
    uint32_t endings  # how many weights follow the fixed ones
    int bias
    int grades
    const uint8_t* depth  # by grade, for map_ascii

cdef struct Grades:
    int32_t cost[ROOM]
    uint16_t features[FEATURES][ROOM]
    uint8_t depth[ROOM]
    uint8_t terms[TEXT_BYTES]


cdef inline int bind_grader(Grader* grader, table, int shift) except -1:
    grader.bias, grader.grades = table.bias, table.grades
    grader.bigrams = <uint8_t*>readable(table.bigrams, 1 << 2 * shift)
    grader.weights = <int8_t*>readable(table.weights, FIXED_WEIGHTS + 1)
    grader.endings = len(table.weights) - FIXED_WEIGHTS
    grader.depth = <uint8_t*>readable(table.depths, 256)
    return 0


cdef inline void find_features(Grades* grades, const Stems* stems, uint32_t endings) noexcept nogil:
    cdef const Ranges* whole = &stems.symbols.ranges
    cdef uint32_t last_three[ROOM]
    cdef uint32_t size, suffix, ending
    cdef Py_ssize_t i, count = stems.symbols.count
    for i in range(count):
        last_three[i] = whole.start[i] + whole.size[i] - 3
    for i in range(count):  # volatile, so that this is not an emulated gather
        (<volatile uint32_t*>last_three)[i] = load32(stems.symbols.data + last_three[i])
    for i in range(count):
        size = whole.size[i]
        suffix = whole.start[i] + size - stems.stem.start[i] - stems.stem.size[i]
        # A one-letter word must not see its neighbour, beyond the boundary.
        ending = last_three[i] & (0xFFFFFF if size > 1 else 0xFF0000 * size)
        ending = (<uint32_t>(ending * 0x9E3779B1u) >> 16) * endings >> 16  # Fibonacci hashing
        grades.features[0][i] = min(size, <uint32_t>WORD_SIZES - 1)
        grades.features[1][i] = (
            WORD_SIZES
            + SUFFIX_SIZES * min(stems.stem.size[i], <uint32_t>STEM_SIZES - 1)
            + min(suffix, <uint32_t>SUFFIX_SIZES - 1)
        )
        grades.features[2][i] = FIXED_WEIGHTS + ending


cdef inline void grade_rows(
    uint8_t* evidence, Grades* grades, const Stems* stems, const Grader* grader,
    const Alphabet* alphabet
) noexcept nogil:
    cdef const int8_t* weights = grader.weights
    cdef const uint8_t* depth = grader.depth
    cdef int bias = grader.bias, last = grader.grades - 1
    cdef Py_ssize_t i, count = stems.symbols.count
    table_sums(grades.cost, grades.terms, &stems.symbols, alphabet, grader.bigrams, NO_COST)
    find_features(grades, stems, grader.endings)
    for i in range(count):
        grades.cost[i] += bias + (
            weights[grades.features[0][i]]
            + weights[grades.features[1][i]]
            + weights[grades.features[2][i]]
        )
    for i in range(rounded(count, 64)):
        evidence[i] = min(max(grades.cost[i] >> 2, 0), last)
    for i in range(rounded(count, 64)):
        grades.depth[i] = evidence[i]
    for i in range(0, count, 64):
        map_ascii(grades.depth + i, depth)
    for i in range(rounded(count, 64)):
        evidence[i] = FIRST_GRADE + 2 * evidence[i]
