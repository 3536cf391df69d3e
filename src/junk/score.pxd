"""The junk score: the log-odds that a person meant a string, as a sum over byte tables.

A part's score is the sum of its features' weights and one for its size. That is also the score of
a row with one part. Among several, a part counts only between a floor and a cap, so that a good
name cannot make up for mash beside it, and one odd token cannot make a sentence junk.
"""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t

from junk.codes cimport MOST_CODES
from junk.features cimport (
    CAPS_AT,
    CASINGS_AT,
    FLOORS_AT,
    OFFSETS_AT,
    PART_SIZES,
    PAST_CAP_SHIFT,
    SEVERAL_AT,
    SIZES_AT,
    Features,
    next_features,
    start_features,
)
from junk.letters cimport Letters
from junk.parts cimport (
    MOST_PARTS, Parts, find_parts, find_repeated_parts, parts_before, take_parts
)
from support.block cimport ROOM, ROWS, SLACK, NewCacheLine, Ranges, rounded, sum_ranges
from support.simd cimport (
    WIDTH, Bytes, add_clamped, load_bytes, map_ascii, map_sums, map_wide, store_bytes
)


cdef enum:
    STRETCH = 2048  # codes at a time, which stay in L1
    NO_WEIGHT = 128  # added to each term, since unsigned bytes are quicker to add up

cdef struct Scorer:
    const int8_t* weights
    const uint8_t* ngrams  # by triple: its weight plus its last pair's
    const uint8_t* patterns  # by casing << 8 | repeat: the sum of their weights
    int32_t shift  # added to a field's score, so that one threshold can serve every script

cdef struct Sums:
    NewCacheLine aligned
    int32_t scores[ROOM]  # one for each picked row
    uint8_t patterns[STRETCH]
    uint8_t terms[MOST_CODES + 2 * SLACK]  # one for each code, plus NO_WEIGHT
    NewCacheLine also_aligned
    int32_t part_scores[MOST_PARTS]
    int32_t totals[MOST_PARTS]  # for each part, the sum of what all earlier ones count for
    Parts parts


cdef inline void find_terms(
    Sums* sums, const Letters* letters, const Scorer* scorer
) noexcept nogil:
    """Write each code's term: the sum of its weights in the ngram and pattern tables.

    The two are added in a second loop, since a vector load would wait for stores just made.
    """
    cdef const uint8_t* ngrams = scorer.ngrams
    cdef const uint8_t* patterns = scorer.patterns
    cdef const uint8_t* small_tables = <const uint8_t*>scorer.weights + CASINGS_AT
    cdef uint8_t* terms
    cdef Features found
    cdef Bytes total
    cdef Py_ssize_t i, vectors, base = 0, end = letters.end
    start_features(&found)
    while base < end:
        vectors, terms = rounded(min(end - base, STRETCH), WIDTH) // WIDTH, sums.terms + base
        for i in range(vectors):
            next_features(&found, letters.codes + base + i * WIDTH)
            map_wide(terms + i * WIDTH, found.triple_high, found.triple_low, ngrams)
            map_sums(sums.patterns + i * WIDTH, found.casing, found.repeat, small_tables, patterns)
        for i in range(vectors):
            total = load_bytes(sums.patterns + i * WIDTH)
            total = add_clamped(total, load_bytes(terms + i * WIDTH))
            store_bytes(terms + i * WIDTH, total ^ NO_WEIGHT)
        base += STRETCH


cdef inline uint32_t size_class(uint32_t size) noexcept nogil:
    return min(size, <uint32_t>PART_SIZES - 1)


cdef inline void weigh_sizes(
    int8_t* found, const Ranges* ranges, Py_ssize_t count, const int8_t* weights, int table
) noexcept nogil:
    """Each range's weight in one of the four tables that go by size, and lie side by side."""
    cdef Py_ssize_t i
    for i in range(rounded(count, 64)):
        found[i] = size_class(ranges.size[i]) + (table - SIZES_AT)
    for i in range(0, count, 64):
        map_ascii(<uint8_t*>found + i, <const uint8_t*>weights + SIZES_AT)


cdef inline void score_ranges(
    int32_t* scores, const Sums* sums, const Ranges* ranges, Py_ssize_t count, const int8_t* weights
) noexcept nogil:
    """Score each range as one part: its codes' terms, its closing edge's, and its size's weight."""
    cdef int8_t by_size[ROOM]
    cdef Py_ssize_t i
    weigh_sizes(by_size, ranges, count, weights, SIZES_AT)
    sum_ranges(scores, sums.terms, ranges, count, NO_WEIGHT)
    for i in range(rounded(count, 64)):
        scores[i] += by_size[i]


cdef inline void share_parts(
    Sums* sums, const Letters* letters, const int8_t* weights, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    """Score up to ROWS parts, and add their shares to the running totals."""
    cdef int32_t* scores = sums.part_scores + first
    cdef int32_t* totals = sums.totals + first
    cdef Ranges ranges
    cdef int8_t offsets[ROOM]
    cdef int8_t floors[ROOM]
    cdef int8_t caps[ROOM]
    cdef uint8_t repeated[ROOM]
    cdef int32_t shares[ROOM]
    cdef int32_t score, total = totals[0]
    cdef Py_ssize_t i
    take_parts(&ranges, &sums.parts, first, count)
    weigh_sizes(offsets, &ranges, count, weights, OFFSETS_AT)
    weigh_sizes(floors, &ranges, count, weights, FLOORS_AT)
    weigh_sizes(caps, &ranges, count, weights, CAPS_AT)
    find_repeated_parts(repeated, &ranges, &sums.parts, letters, first, count)
    score_ranges(scores, sums, &ranges, count, weights)
    for i in range(rounded(count, 64)):
        score = max(scores[i] + offsets[i], <int32_t>floors[i])
        score += (floors[i] - score) * repeated[i]
        shares[i] = min(score, caps[i] + ((score - caps[i]) >> PAST_CAP_SHIFT))
    for i in range(count):
        total += shares[i]
        totals[i + 1] = total


cdef inline void score_by_parts(
    Sums* sums, const Letters* letters, const int8_t* weights
) noexcept nogil:
    """The parts of all the rows go through each loop together, so no branch depends on a row."""
    cdef Py_ssize_t row, first = 0, end
    cdef int32_t several, alone, bias = weights[<int>SEVERAL_AT]
    find_parts(&sums.parts, letters)
    cdef Py_ssize_t count = sums.parts.count
    sums.totals[0] = 0
    while first < count:
        share_parts(sums, letters, weights, first, min(count - first, ROWS))
        first += ROWS
    first = 0
    for row in range(letters.count):
        end = parts_before(&sums.parts, letters.ranges.start[row] + letters.ranges.size[row])
        several, alone = bias + sums.totals[end] - sums.totals[first], sums.part_scores[first]
        sums.scores[row] = several & -(end - first > 1) | alone & -(end - first == 1)
        first = end


cdef inline void score_rows(
    Sums* sums, const Letters* letters, const Scorer* scorer
) noexcept nogil:
    find_terms(sums, letters, scorer)
    if letters.rows_are_parts:
        score_ranges(sums.scores, sums, &letters.ranges, letters.count, scorer.weights)
    else:
        score_by_parts(sums, letters, scorer.weights)
