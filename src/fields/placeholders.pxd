"""What nobody could mean: "test test", lorem ipsum, a template's slot or a program's error."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, strlen

from documents.markup.reading cimport DIGIT, SMALL, WIDE, is_a, starts_with
from documents.words.variants cimport Piece
from fields.rules cimport (
    ENDS_FILLER, MAY_BE_COMPANION, MAY_BE_FILLED, MAY_BE_STOCK, FieldRules, Phrase, Phrases,
    hint_slot, hints_for, starting_with,
)
from support.simd cimport (
    Hits, bytes_where, hits_equal, load32, load64, low_bits, trailing_zeros, unlikely
)


cdef enum:
    LONGEST_FILLED = 128  # bytes of fillers or of a slot; more would be a loop, or data


cdef inline bint stands_at(const Phrase* phrase, Piece field, uint32_t at) noexcept nogil:
    cdef const uint8_t* text = &phrase.text[0]
    if phrase.size > field.size - at:
        return False
    if (load64(text) ^ load64(field.text + at)) & low_bits(8 * min(phrase.size, 8)):
        return False
    return phrase.size <= 8 or not memcmp(text, field.text + at, phrase.size)


cdef inline uint32_t longest_at(const Phrases* phrases, Piece field, uint32_t at) noexcept nogil:
    cdef uint64_t candidates = starting_with(phrases, field.text[at])
    cdef const Phrase* phrase
    cdef uint32_t longest = 0
    while candidates:
        phrase = phrases.items + trailing_zeros(candidates)
        if stands_at(phrase, field, at):
            longest = max(longest, <uint32_t>phrase.size)
        candidates &= candidates - 1
    return longest


cdef inline bint ends_like_filler(const FieldRules* rules, Piece field) noexcept nogil:
    """Whether it ends in no letter, or as some filler or companion may."""
    cdef const uint8_t* ending = field.text + max(field.size, 3u) - 3
    cdef bint ends_in_letter = <uint8_t>(ending[2] - c"a") < 26
    return (not ends_in_letter) | (rules.hints[hint_slot(load32(ending), 3)] & ENDS_FILLER != 0)


cdef inline bint is_filled_in(const FieldRules* rules, Piece field) noexcept nogil:
    """Whether its only words are fillers. One alone may be meant, as may "test 2"."""
    cdef uint32_t size, at = longest_at(&rules.fillers, field, 0)
    if not at or at == field.size or field.size > LONGEST_FILLED:
        return False
    cdef bint has_more = is_a(field.text[at], DIGIT)
    cdef uint8_t hints
    cdef uint32_t last_digits = 0
    while at < field.size:
        if is_a(field.text[at], SMALL | WIDE):
            hints = hints_for(rules, Piece(field.text + at, field.size - at))
            if not hints & (MAY_BE_FILLED | MAY_BE_COMPANION):
                return False
            size = longest_at(&rules.fillers, field, at) or longest_at(&rules.companions, field, at)
            if not size:
                return False
            at, has_more = at + size, True
            continue
        if is_a(field.text[at], DIGIT):
            last_digits = (10 * last_digits + field.text[at] - c"0") % 1000
            has_more |= last_digits == 123
        at += 1
    return has_more


cdef inline bint names_a_slot(const uint8_t* text, uint32_t size) noexcept nogil:
    """It has letters, and none of the signs of JSON, CSS or a list."""
    cdef bint has_letters = False
    cdef uint32_t at
    for at in range(size):
        if text[at] in b"\"':;,":
            return False
        has_letters |= is_a(text[at], SMALL | WIDE)
    return has_letters


cdef inline bint is_closed_by(const Phrase* closing, Piece field, uint32_t start) noexcept nogil:
    if not closing.size:
        return True
    if not start + closing.size < field.size <= LONGEST_FILLED:
        return False
    cdef uint32_t end = field.size - closing.size
    return stands_at(closing, field, end) and names_a_slot(field.text + start, end - start)


cdef inline bint is_stock(const FieldRules* rules, Piece field) noexcept nogil:
    cdef uint64_t candidates = starting_with(&rules.openings, field.text[0])
    cdef int i
    while candidates:
        i = trailing_zeros(candidates)
        if stands_at(rules.openings.items + i, field, 0):
            if is_closed_by(rules.closings.items + i, field, rules.openings.items[i].size):
                return True
        candidates &= candidates - 1
    return longest_at(&rules.stock, field, 0) == field.size


cdef inline Hits may_start_lorem(const uint8_t* p) noexcept nogil:
    return hits_equal(p + 4, c"m") & hits_equal(p + 7, c"p")


cdef inline uint64_t lorem_starts(Piece field) noexcept nogil:
    return bytes_where(may_start_lorem, field.text) & low_bits(field.size)


cdef inline bint leads_into_lorem_ipsum(Piece field) noexcept nogil:
    """Whether that starts in the first 64 bytes, as after a title, a quotation mark or a tag."""
    cdef const char* opening = b"lorem ipsum dolor sit"
    cdef uint32_t size = strlen(opening)
    if field.size <= size:
        return False
    cdef uint64_t starts = lorem_starts(field) & low_bits(field.size - size + 1)
    while unlikely(starts != 0):
        if starts_with(field.text + trailing_zeros(starts), opening):
            return True
        starts &= starts - 1
    return False


cdef inline bint is_placeholder(const FieldRules* rules, Piece field, uint8_t hints) noexcept nogil:
    """`field` is in normal form."""
    return field.size and (
        hints & MAY_BE_FILLED and is_filled_in(rules, field)
        or hints & MAY_BE_STOCK and is_stock(rules, field)
        or leads_into_lorem_ipsum(field)
    )
