"""Where each code, with those before it in its part, falls in the junk score's tables.

| table   | index                                                                    |
|---------|--------------------------------------------------------------------------|
| pairs   | the last two symbols                                                     |
| triples | the last three                                                           |
| casings | the last four classes: small letter, capital, digit or other             |
| repeats | how far back each of the last two letters stood before, and `regularity` |

Regularity says whether the letters before those came back at the same distance, as in "abcabcabc".
Only a casing looks past the start of its part, and only across a joiner.
"""

from libc.stdint cimport uint8_t

from junk.codes cimport CAPITAL, EDGE, FIRST_GROUP, SMALL, SYMBOL_BITS, SYMBOLS
from support.simd cimport Bytes, all_bytes, if_equal, load_bytes, shifted, unless_zero


# Where each table starts among the weights, which are signed bytes.
cdef enum:
    PART_SIZES = 32  # longer parts are treated alike
    PAIRS_AT = 0
    TRIPLES_AT = PAIRS_AT + SYMBOLS * SYMBOLS
    CASINGS_AT = TRIPLES_AT + SYMBOLS * SYMBOLS * SYMBOLS
    REPEATS_AT = CASINGS_AT + 256
    SIZES_AT = REPEATS_AT + 256
    OFFSETS_AT = SIZES_AT + PART_SIZES  # added to a part's score if its row has several
    FLOORS_AT = OFFSETS_AT + PART_SIZES  # the least that such a part adds to its row's score
    CAPS_AT = FLOORS_AT + PART_SIZES  # the score from which it adds only a fraction
    SEVERAL_AT = CAPS_AT + PART_SIZES  # one weight, for a row of several parts
    WEIGHTS = SEVERAL_AT + 1

cdef enum:
    WEIGHT_STEPS = 8  # to a nat
    PAST_CAP_SHIFT = 3  # that fraction is an eighth, so that good fields can still be ranked
    SMALL_THEN_CAPITAL = (SMALL << 2 | CAPITAL) >> SYMBOL_BITS

# The table indices for one vector of codes. The next vector looks back at the last three fields.
cdef struct Features:
    Bytes triple_high
    Bytes triple_low
    Bytes casing
    Bytes repeat
    Bytes symbols
    Bytes classes  # for each code, its class in bits 0 and 1, and the previous code's in 2 and 3
    Bytes distances  # back to the same letter in the part, or 0


cdef inline str feature_set():
    """The name by which saved weights refer to these features, with the rules of src/fields/.

    Users' files hold such weights, so features that would score any string otherwise need a new
    name, and these must stay beside them.
    """
    return "ngrams-2"


cdef inline str bare_feature_set():
    """The same features without those rules."""
    return "ngrams-1"


cdef inline void start_features(Features* found) noexcept nogil:
    found.symbols = all_bytes(EDGE)
    found.classes = all_bytes(0)
    found.distances = all_bytes(0)


cdef inline Bytes nearer(Bytes distance, Bytes symbols, Bytes earlier, int back) noexcept nogil:
    """`back` where the symbol so far back is the same; 0 where it is an edge; else `distance`."""
    return unless_zero(earlier, if_equal(earlier, symbols, all_bytes(back), distance))


cdef inline Bytes distances_back(Bytes before, Bytes symbols) noexcept nogil:
    """How far back each letter last stood in its part: up to 7, which three bits hold; else 0."""
    cdef Bytes distance = nearer(all_bytes(0), symbols, shifted(before, symbols, 7), 7)
    distance = nearer(distance, symbols, shifted(before, symbols, 6), 6)
    distance = nearer(distance, symbols, shifted(before, symbols, 5), 5)
    distance = nearer(distance, symbols, shifted(before, symbols, 4), 4)
    distance = nearer(distance, symbols, shifted(before, symbols, 3), 3)
    distance = nearer(distance, symbols, shifted(before, symbols, 2), 2)
    distance = nearer(distance, symbols, shifted(before, symbols, 1), 1)
    return unless_zero(symbols & (SYMBOLS - FIRST_GROUP), distance)  # only letters have these bits


cdef inline Bytes edge_at_inner_capital(Bytes two_classes, Bytes symbols) noexcept nogil:
    """A capital after a small letter ends one word and starts another, as in camelCase."""
    return if_equal(two_classes, all_bytes(SMALL_THEN_CAPITAL), all_bytes(EDGE), symbols)


cdef inline Bytes repeat_index(Bytes before, Bytes distances, Bytes previous) noexcept nogil:
    cdef Bytes last = shifted(before, distances, 1)
    cdef Bytes older = unless_zero(previous, shifted(before, distances, 2))
    cdef Bytes regularity = if_equal(
        shifted(before, distances, 3), last, all_bytes(3 << 6), all_bytes(2 << 6)
    )
    regularity = unless_zero(older, if_equal(older, last, regularity, all_bytes(1 << 6)))
    return regularity | last << 3 | distances


cdef inline void next_features(Features* found, const uint8_t* place) noexcept nogil:
    """Move on to the WIDTH codes at a place."""
    cdef Bytes codes = load_bytes(place)
    cdef Bytes symbols = codes & (SYMBOLS - 1), own_classes = codes >> SYMBOL_BITS
    cdef Bytes classes = (shifted(found.classes, own_classes, 1) & 3) << 2 | own_classes
    cdef Bytes distances = distances_back(found.symbols, symbols)
    cdef Bytes previous = shifted(found.symbols, symbols, 1)
    cdef Bytes first = edge_at_inner_capital(
        shifted(found.classes, classes, 1), shifted(found.symbols, symbols, 2)
    )
    cdef Bytes older_classes = shifted(found.classes, classes, 2)
    found.triple_high = unless_zero(previous, first) << 2 | previous >> 3
    found.triple_low = previous << SYMBOL_BITS | edge_at_inner_capital(classes, symbols)
    found.casing = (
        unless_zero(classes & 12, unless_zero(older_classes & 3, older_classes)) << 4 | classes
    )
    found.repeat = repeat_index(found.distances, distances, previous)
    found.symbols = symbols
    found.classes = classes
    found.distances = distances
