"""Markdown, and the furniture of plain text: rules, leaders, tables and lists."""

from libc.stdint cimport uint8_t, uint64_t

from documents.markup.reading cimport (
    ALPHANUMERIC, BLANK, INDENT, LINE_END, LONGEST_INLINE, LONGEST_LINE, LONGEST_TAG, REACH,
    SMALL, Markup, count_between, find, find_either, holds, is_a, line_end, skip,
    skip_back, skip_same, starts_line,
)
from documents.markup.rewrite cimport erase, pass_over
from documents.markup.sentences cimport is_sentence, may_be_inline
from support.simd cimport bytes_equal, trailing_zeros


cdef enum:
    SHORTEST_FENCE = 3
    LONGEST_TILDE_FENCE = 4  # more tildes underline a heading
    LONGEST_ROLE = 16
    SHORTEST_RULE = 3


cdef inline Py_ssize_t next_fence(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t limit, uint8_t sign, Py_ssize_t size
) noexcept nogil:
    """The end of the next run of `size` signs or more that starts a line, or 0."""
    cdef Py_ssize_t start
    while start := find(text, at, limit, sign):
        at = skip_same(text, start, limit - start, sign)
        if at - start >= size and starts_line(text, start):
            return at
    return 0


cdef inline Py_ssize_t fence(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A fenced block. If no bare fence closes it, only its first line is passed over."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t label = skip_same(text, at, LONGEST_LINE, text[at]), size = label - at
    if size < SHORTEST_FENCE or not starts_line(text, at):
        return 0
    cdef Py_ssize_t end = line_end(text, at, LONGEST_LINE)
    if end - at == LONGEST_LINE or holds(text, label, end, c"`") or is_sentence(text, label, end):
        return 0
    cdef bint closes = markup.in_long_fence and skip(text, label, end - label, INDENT) == end
    markup.in_long_fence = False
    if closes or text[at] == c"~" and size > LONGEST_TILDE_FENCE:
        return erase(markup, at, end)
    cdef Py_ssize_t rest, closer = next_fence(text, end, at + REACH, text[at], size)
    markup.in_long_fence = not closer
    if closer:
        rest = skip(text, closer, at + REACH - closer, INDENT)
        if rest < at + REACH and is_a(text[rest], LINE_END):
            end = closer
    return erase(markup, at, end)


cdef inline Py_ssize_t inline_code(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A backtick that opens a quotation, as in `this' and `that', closes nothing."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t body = skip_same(text, at, LONGEST_INLINE, c"`")
    cdef Py_ssize_t closer = find(text, body, at + LONGEST_INLINE, c"`"), end = closer + body - at
    if not closer or end >= at + LONGEST_INLINE or is_a(text[at - 1], ALPHANUMERIC):
        return body
    if skip_same(text, closer, body - at + 1, c"`") != end or is_a(text[closer - 1], BLANK):
        return body
    if is_a(text[end + (text[end] == c"s")], ALPHANUMERIC) or not may_be_inline(text, body, closer):
        return body
    cdef Py_ssize_t role  # as in :ref:`name`
    if text[at - 1] == c":":
        role = skip_back(text, at - 1, LONGEST_ROLE, SMALL)
        if role < at - 1 and text[role - 1] == c":":
            at = role - 1
    return pass_over(markup, at, end)


cdef inline Py_ssize_t link_target(Markup* markup, Py_ssize_t at) noexcept nogil:
    cdef const uint8_t* text = markup.given
    if text[at + 1] != c"(":
        return 0
    cdef Py_ssize_t closer = find_either(text, at + 2, at + LONGEST_INLINE, c")", c"]")
    if closer <= at + 2 or text[closer] != c")":
        return 0
    if count_between(text, at, closer, 9, 13) or count_between(text, at, closer, 28, 32):
        return 0
    return pass_over(markup, at, closer + 1)


cdef inline Py_ssize_t cell_border(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A bar between spaces, or any in a line that starts and ends with one."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t end
    if starts_line(text, at) and (end := line_end(text, at, REACH)) < at + REACH:
        if end > at + 1 and text[skip_back(text, end, end - at - 2, INDENT) - 1] == c"|":
            markup.row_end = end
    if at < markup.row_end or text[at - 1] == c" " == text[at + 1]:
        return erase(markup, at, at + 1)
    return 0


cdef inline Py_ssize_t rule(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A rule or a leader: one sign several times, with or without single spaces."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t end = at, limit = at + LONGEST_TAG, size = 64
    cdef uint64_t going_on
    if text[at + 1 + (text[at + 1] == c" ")] != text[at]:
        return 0
    while size == 64 and end < limit:
        going_on = bytes_equal(text + end, c" ") & bytes_equal(text + end + 1, text[at])
        going_on |= bytes_equal(text + end, text[at])
        size = trailing_zeros(~going_on) if ~going_on else 64
        end = min(end + size, limit)
    end -= text[end - 1] == c" "
    if count_between(text, at, end, text[at], text[at]) < SHORTEST_RULE:
        return 0
    if text[at] != c"." and is_a(text[at - 1], ALPHANUMERIC) and is_a(text[end], ALPHANUMERIC):
        return end  # within a word or a code
    return pass_over(markup, at, end)


cdef inline Py_ssize_t list_mark(Markup* markup, Py_ssize_t at) noexcept nogil:
    """Also the mark of a heading or a quotation."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t end = at + 1 + (text[at] == c"#" == text[at + 1])
    return erase(markup, at, end) if text[end] == c" " and starts_line(text, at) else 0
