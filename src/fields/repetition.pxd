"""A field that is one unit over and over: a key, a number, a word or a sentence.

Such a run fills at least three quarters of the field, so it holds the place a quarter of the way
in. Its period is among the distances at which a sample from there comes again.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from documents.faults.loops cimport repeats_until
from documents.markup.reading cimport count_between
from documents.words.variants cimport Piece
from fields.cries cimport is_laughter
from fields.rules cimport FieldRules
from support.simd cimport VECTORS, WIDTH, Hits, bits_of, hits_equal, low_bits, trailing_zeros
from support.utf8 cimport Decoded, continues, count_characters, decode
from text.characters cimport LETTER, character, flags


cdef enum:
    FEWEST_TURNS = 3  # names and cries say things twice
    MISSING_END = 2  # bytes that the last turn of a phrase may lack, such as a comma and a space
    SAMPLE = 3  # bytes
    SHORTEST_FIELD = 6  # bytes, in which a sample can come again
    MOST_WORK = 8  # bytes compared for each of the field's, so that time is linear

# What a run needs to be junk whatever the tables say. Anything less is left to them.
cdef enum:
    SHORTEST_CHECKED = 15  # bytes of an ASCII field with letters; the tables see less whole
    FEWEST_LETTERS = 6  # of one letter alone
    FEWEST_SIGNS = 7  # of one digit or sign alone, since postcodes and prices have up to six
    SHORTEST_RUN = 9  # characters of a longer unit, since 20202020 is a date
    WORD_TURNS = 4  # "location, location, location" is a saying
    SENTENCE_SPACES = 3  # a unit with so many is no saying, and needs only FEWEST_TURNS
    LIST_TURNS = 8  # of a number with its separator, since 255.255.255.255 is an address

cdef struct Run:
    uint32_t start
    uint32_t end
    uint32_t period


cdef inline uint32_t longest_period(Piece field) noexcept nogil:
    return (field.size + MISSING_END) // FEWEST_TURNS


cdef inline uint32_t spaces_in(Piece field, const Run* run) noexcept nogil:
    """In one turn."""
    return count_between(field.text, run.start, run.start + run.period, c" ", c" ")


cdef inline uint32_t turns_of(Piece field, const Run* run) noexcept nogil:
    cdef uint32_t missing = MISSING_END if spaces_in(field, run) and run.period > 2 else 0
    return (run.end - run.start + missing) // run.period


cdef inline void measure_run(Run* run, Piece field, uint32_t at, uint32_t period) noexcept nogil:
    run.start, run.period = at, period
    while run.start and field.text[run.start - 1] == field.text[run.start - 1 + period]:
        run.start -= 1
    run.end = repeats_until(field.text, at + period, field.size, period)


cdef inline uint64_t periods_from(Piece field, uint32_t first) noexcept nogil:
    """A bit for each of 64 distances at which the sample comes again, if a run can have it."""
    cdef const uint8_t* sample = field.text + field.size // 4
    cdef const uint8_t* p
    cdef Hits hits[VECTORS]
    cdef Py_ssize_t i
    for i in range(VECTORS):
        p = sample + first + WIDTH * i
        hits[i] = hits_equal(p, sample[0]) & hits_equal(p + 1, sample[1])
        hits[i] &= hits_equal(p + 2, sample[2])
    return bits_of(hits) & low_bits(longest_period(field) + 1 - first)


cdef inline bint find_run(Run* run, Piece field) noexcept nogil:
    """Whether a field of at least SHORTEST_FIELD has any. `run` gets the shortest period's."""
    cdef uint32_t at = field.size // 4, first = 1, work = 0
    cdef uint64_t periods
    while first <= longest_period(field):
        periods = periods_from(field, first)
        while periods:
            measure_run(run, field, at, first + trailing_zeros(periods))
            if run.end >= at + run.period + SAMPLE and 4 * (run.end - run.start) >= 3 * field.size:
                if turns_of(field, run) >= FEWEST_TURNS:
                    return True
            work += run.end - run.start - run.period
            if work > MOST_WORK * field.size:
                return False
            periods &= periods - 1
        first += 64
    return False


cdef inline bint may_have_run(Piece field) noexcept nogil:
    return (longest_period(field) > 64) | (periods_from(field, 1) != 0)


cdef inline int has_letters(const uint8_t* text, uint32_t size) except -1 nogil:
    cdef uint32_t at = 0
    cdef Decoded found
    while at < size:
        found = decode(text + at, size - at)
        if flags(character(found.point)) & LETTER:
            return True
        at += found.size
    return False


cdef inline int is_loop(const FieldRules* rules, Piece field, const Run* run) except -1 nogil:
    """Whether the field's run is more than anyone would mean."""
    cdef uint32_t start = run.start, end = run.end, turns = turns_of(field, run)
    while start < end and continues(field.text[start]):
        start += 1
    while start < end < field.size and continues(field.text[end]):
        end -= 1
    cdef uint32_t unit = count_characters(field.text + run.start, run.period)
    cdef uint32_t length = count_characters(field.text + start, end - start)
    cdef bint is_whole = end - start == field.size  # unlike 1000000, or "nooooooo"
    if not has_letters(field.text + start, run.period):
        if 0 < count_between(field.text, start, start + run.period, c"0", c"9") < run.period:
            return is_whole and turns >= LIST_TURNS
        return is_whole and length >= <uint32_t>(FEWEST_SIGNS if unit == 1 else SHORTEST_RUN)
    if is_laughter(rules, Piece(field.text + start, end - start)):
        return False
    if unit == 1:
        return is_whole and length >= FEWEST_LETTERS
    if 0 < spaces_in(field, run) < SENTENCE_SPACES:
        return turns >= WORD_TURNS
    return length >= SHORTEST_RUN or turns >= WORD_TURNS
