"""The parts that do not count against a field: words, user names, laughter and stretched words.

The tables know only how letters follow one another, so to them "rhythm" and "hahaha" are mash.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from documents.markup.reading cimport DIGIT, SMALL, is_a
from documents.words.kinds cimport RARE
from documents.words.variants cimport Piece
from fields.appeal cimport Appeal, normal_part, rate_word
from fields.cries cimport (
    RUN_UP, SHORTEST_RUN_UP_LAUGH, SHORTEST_STRETCH, ends_in_laughter, is_laughter, unstretch
)
from junk.codes cimport CAPITAL, NUMBER, NUMERAL, QUOTE, SYMBOLS
from junk.features cimport SIZES_AT, WEIGHT_STEPS
from junk.score cimport NO_WEIGHT, size_class
from support.block cimport LONGEST_KEY, SLACK, sum_bytes
from support.simd cimport VECTORS, WIDTH, bytes_equal, load_bytes, low_bits, store_bytes


cdef enum:
    MOST_INITIALS = 2
    SHORTEST_SURNAME = 5  # bytes; big lists hold too many shorter strings
    LEAST_REST = -WEIGHT_STEPS  # what 95% of listed surnames score after the first three letters


cdef inline int is_stretched(const Appeal* appeal, Piece word) except -1 nogil:
    """Whether it is a common word with a letter drawn out."""
    cdef uint8_t shortened[LONGEST_KEY + SLACK]
    cdef uint32_t size
    cdef int kept
    for kept in range(1, SHORTEST_STRETCH):
        if not (size := unstretch(shortened, word, kept)):
            return False
        if rate_word(appeal, Piece(&shortened[0], size)) > RARE:
            return True
    return False


cdef inline bint may_have_initials(
    const Appeal* appeal, uint32_t start, uint32_t end
) noexcept nogil:
    """Whether it goes on in small letters, and the tables object mostly to its first three."""
    cdef const uint8_t* codes = appeal.verdicts.letters.codes
    if not (appeal.script.latin & (end - start > SHORTEST_SURNAME) & (codes[start + 1] < CAPITAL)):
        return False
    cdef uint32_t rest = end + 1 - (start + MOST_INITIALS + 1)
    cdef int32_t total = sum_bytes(appeal.verdicts.sums.terms + end + 1 - rest, rest)
    return total - <int32_t>(NO_WEIGHT * rest) >= LEAST_REST


cdef inline int has_initials(const Appeal* appeal, Piece word) except -1 nogil:
    """Whether it is a user name such as "kgjones84": initials, a listed word and any digits."""
    cdef int initials
    while word.size and is_a(word.text[word.size - 1], DIGIT):
        word.size -= 1
    for initials in range(1, min(MOST_INITIALS, <int>word.size - SHORTEST_SURNAME) + 1):
        if not is_a(word.text[initials - 1], SMALL):
            return False
        if rate_word(appeal, Piece(word.text + initials, word.size - initials)):
            return True
    return False


cdef inline uint64_t symbols_again(const uint8_t* codes, int distance) noexcept nogil:
    """A bit for each of 64 codes whose symbol comes again at this distance."""
    cdef uint8_t changes[64]
    cdef const uint8_t* p
    cdef Py_ssize_t i
    for i in range(VECTORS):
        p = codes + WIDTH * i
        store_bytes(changes + WIDTH * i, (load_bytes(p) ^ load_bytes(p + distance)) & (SYMBOLS - 1))
    return bytes_equal(changes, 0)


cdef inline bint may_be_cry(const uint8_t* codes, uint32_t size) noexcept nogil:
    """Whether it has no digit, and of three symbols in a row all are once alike, or two always."""
    cdef uint64_t triples = low_bits(max(size, 2u) - 2)
    cdef uint64_t first_two = symbols_again(codes, 1), outer_two = symbols_again(codes, 2)
    cdef uint64_t laughing = triples & ~low_bits(RUN_UP if size >= SHORTEST_RUN_UP_LAUGH else 0)
    if first_two & outer_two & triples or not laughing & ~(first_two | first_two >> 1 | outer_two):
        return not bytes_equal(codes, NUMBER | NUMERAL) & low_bits(size)
    return False


cdef inline bint passes_unstretched(
    const Appeal* appeal, uint32_t start, uint32_t end
) noexcept nogil:
    """Whether the tables pass a part, but for the third and later letters of each stretch.

    This is for all but a model's own Latin letters, where the dictionary is the surer judge.
    """
    cdef const uint8_t* codes = appeal.verdicts.letters.codes
    cdef const uint8_t* terms = appeal.verdicts.sums.terms
    cdef uint32_t at, kept = 0
    cdef int32_t score = 0
    cdef bint is_held = False
    for at in range(start, end):
        is_held = at >= start + 2 and codes[at] == codes[at - 1] == codes[at - 2]
        if is_held and at == start + 2:
            return False
        kept += not is_held
        score += 0 if is_held else terms[at] - NO_WEIGHT
    score += 0 if is_held else terms[end] - NO_WEIGHT
    return kept < end - start and score + appeal.scorer.weights[SIZES_AT + size_class(kept)] >= 0


cdef inline int is_excused(
    Appeal* appeal, int picked, uint32_t start, uint32_t end, bint is_repeated
) except -1 nogil:
    """Whether the part with these codes is. The dictionary has had its say on a whole field."""
    cdef const uint8_t* codes = appeal.verdicts.letters.codes
    cdef uint8_t text[LONGEST_KEY + SLACK]
    cdef bint is_own_latin = appeal.script.latin and appeal.script.number == 1
    if not (is_own_latin or is_repeated) and passes_unstretched(appeal, start, end):
        return True
    cdef bint is_whole = end - start == appeal.verdicts.letters.ranges.size[picked]
    cdef bint is_quoted = (codes[start] == QUOTE) & (codes[end - 1] == QUOTE)
    cdef bint may_be_word = (is_quoted or not is_whole) and not is_repeated
    cdef bint may_be_name = not is_repeated and may_have_initials(appeal, start, end)
    while start < end and codes[start] == QUOTE:
        start += 1
    while start < end and codes[end - 1] == QUOTE:
        end -= 1
    cdef bint may_cry = start < end and may_be_cry(codes + start, end - start)
    if not (may_be_word or may_be_name or may_cry):
        return False
    cdef Piece word = Piece(&text[0], normal_part(text, appeal, picked, start, end))
    if not word.size:
        return False
    if may_be_word and rate_word(appeal, word) or may_be_name and has_initials(appeal, word):
        return True
    return may_cry and (
        is_laughter(appeal.rules, word)
        or ends_in_laughter(appeal.rules, word)
        or not is_repeated and is_stretched(appeal, word)
    )
