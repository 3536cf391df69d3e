"""The junk score: the log-odds that a person meant a string, as a sum over byte tables.

A part's score is the sum of its features' weights and one for its size. That is also the score of
a row with one part. Among several, a part counts only between a floor and a cap, so that a good
name cannot carry the mash beside it, nor one odd token sink a sentence.
"""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp

from junk.features cimport (
    CAPS_AT,
    FLOORS_AT,
    OFFSETS_AT,
    PART_SIZES,
    PAST_CAP_SHIFT,
    SEVERAL_AT,
    SHAPES_AT,
    SIZES_AT,
    Features,
    next_features,
    start_features,
)
from junk.letters cimport (
    LETTERLESS, MOST_CODES, NUMBER, SMALL, Letters, Script, is_letter
)
from support.bitmap cimport next_bit
from support.block cimport (
    ROOM, SLACK, NewCacheLine, any_between, rounded, rows_between, sum_bytes, sum_ranges
)
from support.simd cimport (
    WIDTH, Bytes, add_clamped, load64, load_bytes, map_ascii, map_sums, map_wide, store_bytes,
    trailing_zeros, unlikely,
)


cdef enum:
    WINDOW = 56  # the bits that one unaligned load is sure to hold
    STRETCH = 2048  # codes at a time, which stay in L1
    NO_WEIGHT = 128  # unsigned bytes are quicker to add up
    FREE_ECHOES = 1  # names repeat a part once, as Bora Bora does; each further time is junk

cdef struct Part:
    uint32_t start  # in the codes
    uint32_t end
    int32_t score
    uint32_t echoes  # how many of the parts just before it are the same

cdef struct Scorer:
    Script script
    const int8_t* weights
    const uint8_t* ngrams  # by triple: its weight plus its last pair's
    const uint8_t* patterns  # by shape << 8 | repeat: the sum of their weights

cdef struct Sums:
    NewCacheLine aligned
    int32_t scores[ROOM]  # one for each picked row
    uint8_t patterns[STRETCH]
    uint8_t terms[MOST_CODES + 2 * SLACK]  # one for each code, plus NO_WEIGHT


cdef inline void find_terms(
    Sums* sums, const Letters* letters, const Scorer* scorer
) noexcept nogil:
    """The two lookups are added a stretch later: a vector load would wait for their stores."""
    cdef const uint8_t* ngrams = scorer.ngrams
    cdef const uint8_t* patterns = scorer.patterns
    cdef const uint8_t* small_tables = <const uint8_t*>scorer.weights + SHAPES_AT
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
            map_sums(sums.patterns + i * WIDTH, found.shape, found.repeat, small_tables, patterns)
        for i in range(vectors):
            total = load_bytes(sums.patterns + i * WIDTH)
            total = add_clamped(total, load_bytes(terms + i * WIDTH))
            store_bytes(terms + i * WIDTH, total ^ NO_WEIGHT)
        base += STRETCH


cdef inline uint32_t size_class(uint32_t size) noexcept nogil:
    return min(size, <uint32_t>PART_SIZES - 1)


cdef inline int32_t part_score(
    const Sums* sums, const int8_t* weights, uint32_t start, uint32_t end
) noexcept nogil:
    """`end` is the place of the edge after the part, which has a term too."""
    cdef int32_t total = sum_bytes(sums.terms + start, end + 1 - start)
    return total - NO_WEIGHT * (end + 1 - start) + weights[SIZES_AT + size_class(end - start)]


cdef inline int32_t part_share(const Part* part, const int8_t* weights) noexcept nogil:
    cdef uint32_t size = size_class(part.end - part.start)
    cdef int32_t floor = weights[FLOORS_AT + size], cap = weights[CAPS_AT + size]
    cdef int32_t score = part.score + weights[OFFSETS_AT + size]
    score = floor if part.echoes > FREE_ECHOES else max(score, floor)
    return min(score, cap + ((score - cap) >> PAST_CAP_SHIFT))


cdef inline Part before_first_part(uint32_t start) noexcept nogil:
    return Part(start - 1, start - 1, 0, 0)  # an empty one, whose edge lies just before the row


cdef inline bint next_part(
    Part* part, const Sums* sums, const Letters* letters, const int8_t* weights, uint32_t limit
) noexcept nogil:
    """Move on to the row's next part, if one starts before `limit`."""
    cdef uint32_t at = part.end + 1
    if at >= limit:
        return False
    # One load nearly always shows the whole part, with no branch on where it lies.
    cdef uint64_t gaps = load64(<const uint8_t*>letters.gaps + (at >> 3)) >> (at & 7)
    cdef uint32_t start = at + trailing_zeros(~gaps | 1ULL << WINDOW)
    cdef uint32_t end = at + trailing_zeros(gaps & (gaps + 1) | 1ULL << WINDOW)
    if unlikely(min(end, limit) == at + WINDOW):
        start = next_bit(letters.gaps, False, at, limit)
        end = next_bit(letters.gaps, True, start, limit)
    if unlikely(start >= limit):
        return False
    end = min(end, limit)
    cdef bint echo = False
    if unlikely(
        (end - start == part.end - part.start)
        & (letters.codes[start] == letters.codes[min(part.start, start)])
    ):
        echo = is_letter(letters.codes[start]) and not memcmp(
            letters.codes + start, letters.codes + part.start, end - start
        )
    part[0] = Part(start, end, part_score(sums, weights, start, end), echo * (part.echoes + 1))
    return True


cdef inline int32_t row_score(
    const Sums* sums, const Letters* letters, const int8_t* weights, uint32_t start, uint32_t limit
) noexcept nogil:
    cdef Part part = before_first_part(start)
    cdef int32_t total = weights[<int>SEVERAL_AT], parts = 0
    while next_part(&part, sums, letters, weights, limit):
        total += part_share(&part, weights)
        parts += 1
    return total if parts > 1 else part.score


cdef inline void score_rows(Sums* sums, Letters* letters, const Scorer* scorer) noexcept nogil:
    """Score every row as one part. Redo those that may have more, or may have no letter."""
    cdef const int8_t* weights = scorer.weights
    cdef uint8_t by_size[ROOM]
    cdef uint32_t chosen[ROOM]
    cdef uint32_t start, size
    cdef Py_ssize_t i, j, count = letters.count
    find_terms(sums, letters, scorer)
    sum_ranges(sums.scores, sums.terms, &letters.ranges, count, NO_WEIGHT)
    for j in range(rounded(count, 64)):
        by_size[j] = size_class(letters.ranges.size[j])
    for j in range(0, count, 64):
        map_ascii(by_size + j, <const uint8_t*>weights + SIZES_AT)
    for j in range(rounded(count, 64)):
        sums.scores[j] += <int8_t>by_size[j]
    for i in range(rows_between(chosen, letters.irregular, count, True, True)):
        j = chosen[i]
        start, size = letters.ranges.start[j], letters.ranges.size[j]
        sums.scores[j] = row_score(sums, letters, weights, start, start + size)
        if unlikely(not any_between(letters.codes + start, size, SMALL, NUMBER - 1)):
            letters.findings[j] = letters.findings[j] or LETTERLESS
