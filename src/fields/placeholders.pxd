"""What nobody could mean: "test test", lorem ipsum, a template's slot or a program's error."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcmp

from documents.markup.reading cimport DIGIT, SMALL, WIDE, is_a
from documents.words.variants cimport Piece
from fields.rules cimport FieldRules, Phrase, Phrases


cdef enum:
    LONGEST_FILLED = 128  # bytes of fillers or of a slot; more would be a loop, or data


cdef inline bint stands_at(const Phrase* phrase, Piece field, uint32_t at) noexcept nogil:
    if phrase.size > field.size - at or phrase.text[0] != field.text[at]:
        return False
    return not memcmp(phrase.text, field.text + at, phrase.size)


cdef inline uint32_t longest_at(const Phrases* phrases, Piece field, uint32_t at) noexcept nogil:
    cdef uint32_t longest = 0
    cdef Py_ssize_t i
    for i in range(phrases.count):
        if stands_at(&phrases.items[i], field, at):
            longest = max(longest, <uint32_t>phrases.items[i].size)
    return longest


cdef inline bint is_filled_in(const FieldRules* rules, Piece field) noexcept nogil:
    """Whether its only words are fillers. One alone may be meant, as may "test 2"."""
    cdef uint32_t size, at = longest_at(&rules.fillers, field, 0)
    if not at or at == field.size or field.size > LONGEST_FILLED:
        return False
    cdef bint has_more = is_a(field.text[at], DIGIT)
    cdef uint32_t last_digits = 0
    while at < field.size:
        if is_a(field.text[at], SMALL | WIDE):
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


cdef inline bint is_placeholder(const FieldRules* rules, Piece field) noexcept nogil:
    """`field` is in normal form."""
    cdef const Phrase* opening
    cdef Py_ssize_t i
    if not field.size:
        return False
    for i in range(rules.openings.count):
        opening = &rules.openings.items[i]
        if stands_at(opening, field, 0):
            if is_closed_by(&rules.closings.items[i], field, opening.size):
                return True
    return longest_at(&rules.stock, field, 0) == field.size or is_filled_in(rules, field)
