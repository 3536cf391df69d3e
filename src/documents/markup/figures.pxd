"""The letters that go with figures, or stand in for them: units, sizes and redaction masks."""

from libc.stdint cimport uint8_t

from documents.markup.reading cimport (
    ALPHANUMERIC, DIGIT, IN_CHUNK, LETTER, LONGEST_OPERAND, SMALL, WIDE, Markup, count_between,
    is_a, skip, skip_back, skip_same,
)
from documents.markup.rewrite cimport erase, pass_over
from documents.tokens.shapes cimport SHORTEST_BASE64


cdef enum:
    LONGEST_UNIT = 3
    LONGEST_SIZE = 5  # digits


cdef inline bint may_be_in_base64(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    """By chance it holds all of these, and it must stay one token."""
    cdef Py_ssize_t start = skip_back(text, at, LONGEST_OPERAND, IN_CHUNK)
    cdef Py_ssize_t end = skip(text, at, LONGEST_OPERAND, IN_CHUNK)
    return end - start >= SHORTEST_BASE64 and LONGEST_UNIT < min(
        count_between(text, start, end, c"a", c"z"), count_between(text, start, end, c"A", c"Z")
    )


cdef inline Py_ssize_t times_sign(Markup* markup, Py_ssize_t at) noexcept nogil:
    """The x of 4x4 or 20x30x5."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t start = skip_back(text, at, LONGEST_SIZE, DIGIT)
    cdef Py_ssize_t end = skip(text, at + 1, LONGEST_SIZE, DIGIT)
    if start == at or end == at + 1:
        return 0
    if text[start - 1] == c"x" and is_a(text[start - 2], DIGIT):
        start = skip_back(text, start - 1, LONGEST_SIZE, DIGIT)
    if text[end] == c"x" and is_a(text[end + 1], DIGIT):
        end = skip(text, end + 1, LONGEST_SIZE, DIGIT)
    if is_a(text[start - 1], ALPHANUMERIC) or is_a(text[end], ALPHANUMERIC):
        return 0
    return 0 if may_be_in_base64(text, at) else erase(markup, at, at + 1)


cdef inline Py_ssize_t degrees(Markup* markup, Py_ssize_t at) noexcept nogil:
    """The degree sign with a scale or a bearing."""
    cdef const uint8_t* p = markup.given + at
    if p[1] == 0xB0 and p[2] in b"CFKNSEW" and not is_a(p[3], ALPHANUMERIC | WIDE):
        return pass_over(markup, at, at + 3)
    return 0


cdef inline Py_ssize_t rate(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A unit such as km/h, after a number."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t start = skip_back(text, at, LONGEST_UNIT, LETTER)
    cdef Py_ssize_t end = skip(text, at + 1, LONGEST_UNIT, SMALL)
    if start == at or end == at + 1 or is_a(text[end], ALPHANUMERIC | WIDE) or text[end] == c"/":
        return 0
    if is_a(text[start - 1 - (text[start - 1] == c" ")], DIGIT) and not may_be_in_base64(text, at):
        return pass_over(markup, start, end)
    return 0


cdef inline Py_ssize_t mask(Markup* markup, Py_ssize_t at) noexcept nogil:
    """XX or xxxx, or more."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t end = skip_same(text, at, LONGEST_OPERAND, text[at])
    if end - at < (2 if text[at] == c"X" else 4):
        return 0
    if is_a(text[at - 1], LETTER | WIDE) or is_a(text[end], LETTER | WIDE):
        return 0
    return 0 if may_be_in_base64(text, at) else pass_over(markup, at, end)
