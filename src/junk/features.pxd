"""Where each code, with those before it in its part, falls in the junk score's tables.

| table   | index                                                                               |
|---------|-------------------------------------------------------------------------------------|
| pairs   | the last two symbols                                                                |
| triples | the last three                                                                      |
| shapes  | the last four kinds: small letter, capital, digit or other                          |
| repeats | how far back each of the last two letters stood before, and whether that is a habit |

Only a shape looks past the start of its part, and only across a joiner. The loops have no
branches, so they are vectorised.
"""

from libc.stdint cimport uint8_t, uint16_t

from junk.letters cimport CAPITAL, FIRST_GROUP, SMALL, SYMBOL_BITS, SYMBOLS
from support.block cimport rounded


# Where each table starts among the weights, which are signed bytes.
cdef enum:
    PART_SIZES = 32  # longer parts are treated alike
    PAIRS_AT = 0
    TRIPLES_AT = PAIRS_AT + SYMBOLS * SYMBOLS
    SHAPES_AT = TRIPLES_AT + SYMBOLS * SYMBOLS * SYMBOLS
    REPEATS_AT = SHAPES_AT + 256
    SIZES_AT = REPEATS_AT + 256
    OFFSETS_AT = SIZES_AT + PART_SIZES  # added to a part among others
    FLOORS_AT = OFFSETS_AT + PART_SIZES  # the least that it then counts for
    CAPS_AT = FLOORS_AT + PART_SIZES  # and where it starts to count for less
    SEVERAL_AT = CAPS_AT + PART_SIZES  # one weight, for a row of several parts
    WEIGHTS = SEVERAL_AT + 1

cdef enum:
    WEIGHT_STEPS = 8  # to a nat
    PAST_CAP_SHIFT = 3  # an eighth counts past the cap, so that good fields are still ranked
    FARTHEST = 7  # the most that three bits hold
    STRETCH = 1024  # codes at a time, so that their features stay in L1
    HISTORY = 64  # codes before them: whole vectors, and more than any feature looks back

cdef struct Features:
    uint16_t triple[STRETCH]
    uint8_t shape[STRETCH]
    uint8_t repeat[STRETCH]


cdef inline uint8_t unless_zero(uint8_t guard, uint8_t value) noexcept nogil:
    return value if guard else 0


cdef inline bint is_hump(const uint8_t* kind) noexcept nogil:
    """A capital after a small letter ends one word and starts another, as in camelCase."""
    return ((kind - 1)[0] == SMALL >> SYMBOL_BITS) & (kind[0] == CAPITAL >> SYMBOL_BITS)


cdef inline void find_features(
    Features* out, const uint8_t* codes, Py_ssize_t count
) noexcept nogil:
    """For up to STRETCH codes, with HISTORY readable bytes before them and 64 after."""
    cdef uint8_t symbols[2 * HISTORY + STRETCH]
    cdef uint8_t kinds[2 * HISTORY + STRETCH]
    cdef uint8_t distances[2 * HISTORY + STRETCH]  # back to the same letter in the part, or 0
    cdef uint8_t back, distance, second, third, last, habit
    cdef Py_ssize_t i, end = 2 * HISTORY + rounded(count, 64)
    for i in range(HISTORY):
        symbols[i] = 0
    for i in range(HISTORY, end):
        symbols[i] = (codes - 2 * HISTORY)[i] & (SYMBOLS - 1)
        kinds[i] = (codes - 2 * HISTORY)[i] >> SYMBOL_BITS
    for i in range(HISTORY, end):
        distance = 0
        for back in range(FARTHEST, 0, -1):
            last = symbols[i - back]
            distance = unless_zero(last, back if last == symbols[i] else distance)
        distances[i] = distance if symbols[i] >= FIRST_GROUP else 0
    for i in range(2 * HISTORY, end):
        second = 0 if is_hump(kinds + i - 1) else unless_zero(symbols[i - 1], symbols[i - 2])
        last = 0 if is_hump(kinds + i) else symbols[i]
        out.triple[i - 2 * HISTORY] = (second << SYMBOL_BITS | symbols[i - 1]) << SYMBOL_BITS | last
    for i in range(2 * HISTORY, end):
        second = unless_zero(kinds[i - 1], kinds[i - 2])
        third = unless_zero(second, kinds[i - 3])
        out.shape[i - 2 * HISTORY] = third << 6 | second << 4 | kinds[i - 1] << 2 | kinds[i]
    for i in range(2 * HISTORY, end):
        last, second = distances[i - 1], unless_zero(symbols[i - 1], distances[i - 2])
        habit = 3 if distances[i - 3] == last else 2
        habit = unless_zero(second, habit if second == last else 1)
        out.repeat[i - 2 * HISTORY] = habit << 6 | last << 3 | distances[i]
