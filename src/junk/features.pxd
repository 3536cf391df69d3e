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
from support.simd cimport Bytes, all_bytes, if_equal, load_bytes, shifted, unless_zero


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
    HUMP = (SMALL << 2 | CAPITAL) >> SYMBOL_BITS

# Those of one vector of codes. The last three fields are what the next vector looks back at.
cdef struct Features:
    Bytes triple_high
    Bytes triple_low
    Bytes shape
    Bytes repeat
    Bytes symbols
    Bytes kinds  # two for each code: that of the code before, above its own
    Bytes distances  # back to the same letter in the part, or 0


cdef inline str feature_set():
    """The name by which saved weights refer to these features, and to the codes of letters.pxd.

    Users' files hold such weights, so features that would score any string otherwise need a new
    name, and these must stay beside them.
    """
    return "ngrams-1"


cdef inline void start_features(Features* found) noexcept nogil:
    found.symbols = all_bytes(EDGE)
    found.kinds = all_bytes(0)
    found.distances = all_bytes(0)


cdef inline Bytes nearer(Bytes distance, Bytes symbols, Bytes earlier, int back) noexcept nogil:
    """An edge hides all that lies behind it."""
    return unless_zero(earlier, if_equal(earlier, symbols, all_bytes(back), distance))


cdef inline Bytes distances_back(Bytes before, Bytes symbols) noexcept nogil:
    """Up to 7, the most that three bits hold."""
    cdef Bytes distance = nearer(all_bytes(0), symbols, shifted(before, symbols, 7), 7)
    distance = nearer(distance, symbols, shifted(before, symbols, 6), 6)
    distance = nearer(distance, symbols, shifted(before, symbols, 5), 5)
    distance = nearer(distance, symbols, shifted(before, symbols, 4), 4)
    distance = nearer(distance, symbols, shifted(before, symbols, 3), 3)
    distance = nearer(distance, symbols, shifted(before, symbols, 2), 2)
    distance = nearer(distance, symbols, shifted(before, symbols, 1), 1)
    return unless_zero(symbols & (SYMBOLS - FIRST_GROUP), distance)  # only letters have these bits


cdef inline Bytes unless_hump(Bytes two_kinds, Bytes symbols) noexcept nogil:
    """A capital after a small letter ends one word and starts another, as in camelCase."""
    return if_equal(two_kinds, all_bytes(HUMP), all_bytes(EDGE), symbols)


cdef inline Bytes repeat_index(Bytes before, Bytes distances, Bytes previous) noexcept nogil:
    cdef Bytes last = shifted(before, distances, 1)
    cdef Bytes older = unless_zero(previous, shifted(before, distances, 2))
    cdef Bytes habit = if_equal(
        shifted(before, distances, 3), last, all_bytes(3 << 6), all_bytes(2 << 6)
    )
    habit = unless_zero(older, if_equal(older, last, habit, all_bytes(1 << 6)))
    return habit | last << 3 | distances


cdef inline void next_features(Features* found, const uint8_t* place) noexcept nogil:
    """Move on to the WIDTH codes at a place."""
    cdef Bytes codes = load_bytes(place)
    cdef Bytes symbols = codes & (SYMBOLS - 1), own_kinds = codes >> SYMBOL_BITS
    cdef Bytes kinds = (shifted(found.kinds, own_kinds, 1) & 3) << 2 | own_kinds
    cdef Bytes distances = distances_back(found.symbols, symbols)
    cdef Bytes previous = shifted(found.symbols, symbols, 1)
    cdef Bytes first = unless_hump(
        shifted(found.kinds, kinds, 1), shifted(found.symbols, symbols, 2)
    )
    cdef Bytes older_kinds = shifted(found.kinds, kinds, 2)
    found.triple_high = unless_zero(previous, first) << 2 | previous >> 3
    found.triple_low = previous << SYMBOL_BITS | unless_hump(kinds, symbols)
    found.shape = unless_zero(kinds & 12, unless_zero(older_kinds & 3, older_kinds)) << 4 | kinds
    found.repeat = repeat_index(found.distances, distances, previous)
    found.symbols = symbols
    found.kinds = kinds
    found.distances = distances
