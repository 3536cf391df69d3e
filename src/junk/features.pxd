"""Where each code, with those before it in its part, falls in the junk score's tables.

| table   | index                                                                               |
|---------|-------------------------------------------------------------------------------------|
| pairs   | the last two symbols                                                                |
| triples | the last three                                                                      |
| shapes  | the last four kinds: small letter, capital, digit or other                          |
| repeats | how far back each of the last two letters stood before, and whether that is a habit |

Only a shape looks past the start of its part, and only across a joiner.
"""

from libc.stdint cimport uint8_t

from junk.letters cimport CAPITAL, EDGE, FIRST_GROUP, SMALL, SYMBOL_BITS, SYMBOLS
from support.block cimport rounded
from support.simd cimport WIDTH, Bytes, all_bytes, if_equal, load_bytes, store_bytes, unless_zero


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
    HUMP = (SMALL << 2 | CAPITAL) >> SYMBOL_BITS
    STRETCH = 1024  # codes at a time, so that their features stay in L1
    HISTORY = 64  # the widest vector, which is more than any feature looks back

cdef struct Features:
    uint8_t symbols[2 * HISTORY + STRETCH]
    uint8_t kinds[2 * HISTORY + STRETCH]
    uint8_t distances[2 * HISTORY + STRETCH]
    uint8_t triple_high[STRETCH]
    uint8_t triple_low[STRETCH]
    uint8_t shape[STRETCH]
    uint8_t repeat[STRETCH]


cdef inline Bytes distance_back(const uint8_t* symbols) noexcept nogil:
    """How far back each letter last stood in its part, or 0."""
    cdef Bytes earlier, symbol = load_bytes(symbols), distance = all_bytes(0)
    cdef int back
    for back in range(FARTHEST, 0, -1):
        earlier = load_bytes(symbols - back)
        distance = unless_zero(earlier, if_equal(earlier, symbol, all_bytes(back), distance))
    return unless_zero(symbol & (SYMBOLS - FIRST_GROUP), distance)  # only letters have these bits


cdef inline Bytes unless_hump(Bytes two_kinds, Bytes symbol) noexcept nogil:
    """A capital after a small letter ends one word and starts another, as in camelCase."""
    return if_equal(two_kinds, all_bytes(HUMP), all_bytes(EDGE), symbol)


cdef inline void find_triples_and_shapes(
    Features* out, Py_ssize_t at, const uint8_t* symbols, const uint8_t* kinds
) noexcept nogil:
    """`kinds` holds two for each code: that of the code before, above its own."""
    cdef Bytes latest = load_bytes(kinds), older = load_bytes(kinds - 2)
    cdef Bytes middle = load_bytes(symbols - 1)
    cdef Bytes first = unless_hump(load_bytes(kinds - 1), load_bytes(symbols - 2))
    store_bytes(out.triple_high + at, unless_zero(middle, first) << 2 | middle >> 3)
    store_bytes(out.triple_low + at, middle << SYMBOL_BITS | unless_hump(latest, load_bytes(symbols)))
    store_bytes(out.shape + at, unless_zero(latest & 12, unless_zero(older & 3, older)) << 4 | latest)


cdef inline Bytes repeat_index(const uint8_t* symbols, const uint8_t* distances) noexcept nogil:
    cdef Bytes last = load_bytes(distances - 1)
    cdef Bytes before = unless_zero(load_bytes(symbols - 1), load_bytes(distances - 2))
    cdef Bytes habit = if_equal(load_bytes(distances - 3), last, all_bytes(3 << 6), all_bytes(2 << 6))
    habit = unless_zero(before, if_equal(before, last, habit, all_bytes(1 << 6)))
    return habit | last << 3 | load_bytes(distances)


cdef inline void find_features(
    Features* out, const uint8_t* codes, Py_ssize_t count
) noexcept nogil:
    """For up to STRETCH codes, with 2 * HISTORY readable bytes before them and 64 after."""
    cdef uint8_t* symbols = out.symbols + 2 * HISTORY
    cdef uint8_t* kinds = out.kinds + 2 * HISTORY
    cdef uint8_t* distances = out.distances + 2 * HISTORY
    cdef Bytes code
    cdef Py_ssize_t i, at, vectors = rounded(count, 64) // WIDTH
    store_bytes(symbols - 2 * WIDTH, all_bytes(EDGE))
    for i in range(-1, vectors):
        at = i * WIDTH
        code = load_bytes(codes + at)
        store_bytes(symbols + at, code & (SYMBOLS - 1))
        store_bytes(kinds + at, load_bytes(codes + at - 1) >> 3 & 12 | code >> SYMBOL_BITS)
    for i in range(-1, vectors):
        store_bytes(distances + i * WIDTH, distance_back(symbols + i * WIDTH))
    for i in range(vectors):
        at = i * WIDTH
        find_triples_and_shapes(out, at, symbols + at, kinds + at)
        store_bytes(out.repeat + at, repeat_index(symbols + at, distances + at))
