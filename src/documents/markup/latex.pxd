"""Mathematics and LaTeX's commands, and the escapes that also start with a backslash."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcmp, memcpy

from documents.markup.reading cimport (
    ALPHANUMERIC, BLANK, CAPITAL, DIGIT, IN_CHUNK, LETTER, LONGEST_INLINE, LONGEST_OPERAND, REACH,
    Markup, count_between, find, find_either, holds, is_a, skip, skip_back, starts_with,
)
from documents.markup.rewrite cimport erase, pass_over, read_number, stand_for
from documents.markup.sentences cimport may_be_displayed, may_be_inline
from documents.words.rules cimport Strings, among


cdef enum:
    LONGEST_NAME = 24
    LONGEST_OPTIONS = 80


cdef inline bint is_named(const Strings* names, const uint8_t* p, Py_ssize_t size) noexcept nogil:
    return among(names, p, min(size, 8))


cdef inline Py_ssize_t dollars(Markup* markup, Py_ssize_t at) noexcept nogil:
    """As in Pandoc, a formula touches its signs and no digit follows it, so prices are none."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t closer
    if text[at + 1] == c"$":
        closer = find(text, at + 2, at + REACH - 1, c"$")
        if closer > at + 2 and text[closer + 1] == c"$" and may_be_displayed(text, at + 2, closer):
            return pass_over(markup, at, closer + 2)
        return at + 2
    closer = find(text, at + 1, at + LONGEST_INLINE - 1, c"$")
    if not closer or is_a(text[at - 1], ALPHANUMERIC) or is_a(text[closer + 1], DIGIT):
        return 0
    if is_a(text[at + 1], BLANK) or is_a(text[closer - 1], BLANK):
        if not (holds(text, at, closer, c"\\") or count_between(text, at, closer, c"^", c"_")):
            return 0
    return pass_over(markup, at, closer + 1) if may_be_inline(text, at + 1, closer) else 0


cdef inline Py_ssize_t bracketed_formula(Markup* markup, Py_ssize_t at) noexcept nogil:
    cdef const uint8_t* text = markup.given
    cdef uint8_t opener = text[at + 1], closer = c")" if opener == c"(" else c"]"
    cdef Py_ssize_t end = at + 1
    while (end := find(text, end + 1, at + REACH - 1, c"\\")) and text[end + 1] != opener:
        if text[end + 1] == closer:
            return pass_over(markup, at, end + 2) if may_be_displayed(text, at + 2, end) else 0
    return 0


cdef inline Py_ssize_t environment(Markup* markup, Py_ssize_t at) noexcept nogil:
    """One that holds no prose, from its \\begin to its \\end."""
    cdef const uint8_t* text = markup.given
    cdef const uint8_t* braced = text + at + 6
    cdef Py_ssize_t name = at + 7, end = skip(text, name, LONGEST_NAME, LETTER)
    if not is_named(&markup.names.opaque_environments, text + name, end - name):
        return 0
    end += text[end] == c"*"
    if text[end] != c"}":
        return 0
    cdef Py_ssize_t size = end + 2 - name
    while end := find(text, end + 1, at + REACH - size - 3, c"\\"):
        if starts_with(text + end, b"\\end") and not memcmp(text + end + 4, braced, size):
            return pass_over(markup, at, end + 4 + size)
        if starts_with(text + end, b"\\begin") and not memcmp(text + end + 6, braced, size):
            break
    return 0


cdef inline bint is_in_path(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    """Whether a chunk starts with a drive or a server, or its first backslash parts two names."""
    cdef Py_ssize_t start = skip_back(text, at, LONGEST_OPERAND, IN_CHUNK), first = start
    while text[first] != c"\\":
        first += 1
    if first == start:
        return start < at and text[first + 1] == c"\\"
    if text[first - 1] == c":":
        return is_a(text[first - 2], CAPITAL) and not is_a(text[first - 3], ALPHANUMERIC)
    return is_a(text[first - 1], ALPHANUMERIC) and is_a(text[first + 1], CAPITAL | DIGIT)


cdef inline Py_ssize_t open_brace(Markup* markup, Py_ssize_t start, Py_ssize_t at) noexcept nogil:
    markup.open_braces += 1
    return erase(markup, start, at + 1)


cdef inline Py_ssize_t command(Markup* markup, Py_ssize_t at) noexcept nogil:
    """Its argument is judged, unless that is a key."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t closer, name = at + 1, end = skip(text, name, LONGEST_NAME + 1, LETTER)
    if not 0 < end - name <= LONGEST_NAME:
        return 0
    cdef Py_ssize_t brace = end + (text[end] == c"*")
    if text[brace] == c"[":
        closer = find_either(text, brace + 1, brace + LONGEST_OPTIONS + 2, c"[", c"]")
        if closer and text[closer] == c"]":
            brace = closer + 1
    if text[brace] != c"{":
        if is_named(&markup.names.bare_commands, text + name, end - name):
            return 0 if is_in_path(text, at) else pass_over(markup, at, end)
        return 0
    if is_named(&markup.names.keyed_commands, text + name, end - name):
        closer = find_either(text, brace + 1, brace + LONGEST_INLINE, c"{", c"}")
        if closer and text[closer] == c"}" and may_be_inline(text, brace, closer + 1):
            return pass_over(markup, at, closer + 1)
    return open_brace(markup, at, brace)


cdef inline Py_ssize_t escape(Markup* markup, Py_ssize_t at) except -1 nogil:
    cdef const uint8_t* text = markup.given
    cdef uint8_t sign = text[at + 1]
    cdef uint32_t point = 0
    if sign == c"u" and read_number(&point, text, at + 2, 4, 16) == at + 6:
        return stand_for(markup, at, at + 6, point)
    if sign == c"'" and is_a(text[at - 1], LETTER) and is_a(text[at + 2], LETTER):
        memcpy(markup.out + at, b"\xca\xbc", 2)  # an apostrophe of two bytes
        return at + 2
    if sign in b"\"'_%&$#*{}`|[]" or sign == c"\\" and is_a(text[at + 2], BLANK):
        return pass_over(markup, at, at + 2)
    return erase(markup, at, at + 2) if sign in b"nrt" and not is_in_path(text, at) else 0


cdef inline Py_ssize_t backslash(Markup* markup, Py_ssize_t at) except -1 nogil:
    cdef Py_ssize_t end = 0
    if markup.given[at + 1] in b"([":
        end = bracketed_formula(markup, at)
    elif starts_with(markup.given + at, b"\\begin{"):
        end = environment(markup, at)
    return end or command(markup, at) or escape(markup, at)


cdef inline Py_ssize_t brace(Markup* markup, Py_ssize_t at) noexcept nogil:
    """Each brace that opens a group or an argument excuses one that closes."""
    cdef const uint8_t* text = markup.given
    if text[at] == c"{":
        if text[at - 1] == c"}" or text[at + 1] == c"\\" and is_a(text[at + 2], LETTER):
            return open_brace(markup, at, at)
    elif markup.open_braces:
        markup.open_braces -= 1
        return pass_over(markup, at, at + 1)
    return 0


cdef inline Py_ssize_t tie(Markup* markup, Py_ssize_t at) noexcept nogil:
    """The space of Table~3."""
    cdef uint8_t before = markup.given[at - 1], following = markup.given[at + 1]
    if not (is_a(before, LETTER) or before == c"."):
        return 0
    return erase(markup, at, at + 1) if is_a(following, DIGIT) or following in b"$\\(" else 0
