"""Code and formulas that nothing marks as such, as in the text of a PDF.

Each rule finds a sign of them: a call, an operator, an option. If its line is short and is not
mostly words, all of the line is passed over. Otherwise only the sign and its operands are.
"""

from libc.stdint cimport uint8_t

from documents.markup.reading cimport (
    ALPHANUMERIC, BLANK, CAPITAL, DIGIT, IN_CHUNK, IN_DOCUMENT, IN_LINE, IN_NAME, LETTER, LINE_END,
    LONGEST_LINE, LONGEST_OPERAND, SMALL, UNDERSCORE, WIDE, Markup, count_between, find,
    find_either, holds, is_a, line_end, skip, skip_back, starts_line, starts_with, within,
)
from documents.markup.rewrite cimport erase, pass_over
from documents.markup.sentences cimport Wording, is_sentence, is_word, math_symbols, wording_of
from support.simd cimport bytes_where
from support.utf8 cimport continues


cdef enum:
    LONGEST_VARIABLE = 8  # bytes
    MOST_LATIN_IN_VARIABLE = 2  # with more it is a word that has a Greek look-alike
    NEARBY = 32


cdef inline Py_ssize_t code_line(Markup* markup, Py_ssize_t at) noexcept nogil:
    """Words may fill three quarters of it, or one if it starts as a sentence does."""
    cdef const uint8_t* text = markup.given
    if at < markup.prose_line_end:
        return 0
    cdef Py_ssize_t start = skip_back(text, at, LONGEST_LINE, IN_LINE)
    cdef Py_ssize_t quarters, end = line_end(text, at, LONGEST_LINE)
    cdef Wording wording
    if end - start < LONGEST_LINE:
        wording = wording_of(text, start, end)
        quarters = 1 if is_a(text[start], CAPITAL) and is_a(text[start + 1], SMALL) else 3
        if not wording.has_sentence and 4 * wording.in_words <= quarters * wording.in_chunks:
            return erase(markup, start, end)
    markup.prose_line_end = end
    return 0


cdef inline bint is_word_with_note(
    const uint8_t* text, Py_ssize_t start, Py_ssize_t at
) noexcept nogil:
    """A word with an optional ending, as in word(s), or with a citation, as in word[12]."""
    cdef const uint8_t* p = text + at
    cdef Py_ssize_t end = skip(text, at + 1, 2 * LONGEST_OPERAND, DIGIT)
    if at - start < 4 or skip(text, start, at - start, LETTER) < at:
        return False
    if p[0] == c"[":
        return end > at + 1 and text[end] == c"]"
    if p[1] == c"e":
        p += 1
        if p[1] == c")":
            return True
    return p[1] in b"sn" and p[2] == c")"


cdef inline Py_ssize_t call(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A name with arguments or an index."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t start = at
    if not is_a(text[at - 1], IN_NAME) or starts_with(text + at, b"(cid:"):
        return 0
    while at - start < LONGEST_OPERAND and (
        is_a(text[start - 1], IN_NAME) or text[start - 1] == c"."
    ):
        start -= 1
    if not is_a(text[start], LETTER | UNDERSCORE) or is_word_with_note(text, start, at):
        return 0
    cdef uint8_t closer = c")" if text[at] == c"(" else c"]"
    cdef Py_ssize_t end = find(text, at + 1, line_end(text, at, 2 * LONGEST_OPERAND), closer)
    if not end or is_sentence(text, at, end + 1):
        return 0
    if holds(text, at, end, c" ") and not find_either(text, at, end, c",", c"="):
        return 0  # a remark in brackets, which lost the space before it
    return code_line(markup, at) or pass_over(markup, start, end + 1)


cdef inline bint is_operator(const uint8_t* p) noexcept nogil:
    """One between spaces, the = of an assignment, or a mathematical symbol."""
    cdef int size = 0
    cdef uint8_t before = (p - 1)[0]
    if is_a(p[0], WIDE):
        return bytes_where(math_symbols, p) & 1
    if before == c" ":
        while size < 3 and p[size] in b"-+*=<>":
            size += 1
        return p[size] == c" "
    if before in b"-*/!:":
        return (p - 2)[0] == c" " == p[1] and p[0] in b"=>"
    return p[0] == c"=" and is_a(before, IN_NAME) and (is_a(p[1], IN_NAME) or p[1] in b"\"'-")


cdef inline Py_ssize_t erase_operand(Markup* markup, Py_ssize_t at) noexcept nogil:
    """Pass over the chunk around a place, if it is short and no word."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t start = skip_back(text, at, LONGEST_OPERAND, IN_CHUNK)
    cdef Py_ssize_t end = skip(text, at, LONGEST_OPERAND, IN_CHUNK)
    if not 0 < end - start < LONGEST_OPERAND or is_word(text, start, end):
        return 0
    return 0 if is_sentence(text, start, end) else erase(markup, start, end)


cdef inline Py_ssize_t operation(Markup* markup, Py_ssize_t at) noexcept nogil:
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t start, end
    if not is_operator(text + at):
        return 0
    if end := code_line(markup, at):
        return end
    if end := erase_operand(markup, at):
        start = skip_back(text, at, LONGEST_OPERAND, IN_CHUNK)
        if text[start - 1] == c" ":
            erase_operand(markup, start - 1)
        if text[end] == c" ":
            erase_operand(markup, end + 1)
    return end


cdef inline Py_ssize_t option(Markup* markup, Py_ssize_t at) noexcept nogil:
    """-v or --dry-run."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t end = at + 2
    if text[at - 1] not in b" [":
        return 0
    if text[at + 1] == c"-" and is_a(text[end], SMALL):
        while end <= at + LONGEST_OPERAND and (is_a(text[end], SMALL | DIGIT) or text[end] == c"-"):
            end += 1
        if end == at + 3:
            return 0
    elif not is_a(text[at + 1], LETTER):
        return 0
    if is_a(text[end], IN_NAME | WIDE) or text[end] == c"-":
        return 0
    return code_line(markup, at) or pass_over(markup, at, end)


cdef inline Py_ssize_t snake_case(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A name in one case that is all of its chunk, and so no part of an address or a code."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t start = skip_back(text, at, LONGEST_OPERAND, ALPHANUMERIC)
    if start == at or not (is_a(text[start - 1], BLANK) or text[start - 1] in b"(*"):
        return 0
    cdef Py_ssize_t end = skip(text, at, LONGEST_OPERAND, IN_NAME)
    cdef Py_ssize_t blank = end + (text[end] in b".,;:)")
    if blank >= at + LONGEST_OPERAND or text[end - 1] == c"_" or not is_a(text[blank], BLANK):
        return 0
    if (not count_between(text, start, end, c"a", c"z")) == (
        not count_between(text, start, end, c"A", c"Z")
    ):
        return 0
    return pass_over(markup, start, end)


cdef inline bint is_greek(uint8_t lead) noexcept nogil:
    return within(lead, 0xCE, 0xCF)


cdef inline bint is_in_variable(uint8_t byte) noexcept nogil:
    return is_a(byte, ALPHANUMERIC) or within(byte, 0x80, 0xCF)


cdef inline Py_ssize_t greek_variable(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A short name with a Greek letter, where the text around it is not Greek."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t i, start = at, end = at
    if not continues(text[at + 1]):
        return 0
    while at - start < LONGEST_VARIABLE and is_in_variable(text[start - 1]):
        start -= 1
    while continues(text[start]):  # the end of a longer character
        start += 1
    while end - at < LONGEST_VARIABLE and is_in_variable(text[end]):
        end += 1
    if end - start >= LONGEST_VARIABLE or MOST_LATIN_IN_VARIABLE < (
        count_between(text, start, end, c"a", c"z") + count_between(text, start, end, c"A", c"Z")
    ):
        return 0
    cdef Py_ssize_t first = skip_back(text, at, NEARBY, IN_DOCUMENT)
    cdef Py_ssize_t last = skip(text, at, NEARBY, IN_DOCUMENT)
    if count_between(text, first, last, c"a", c"z") < count_between(text, first, last, 0xCE, 0xCF):
        return 0
    for i in range(first, last - 4):
        if is_greek(text[i]) and is_greek(text[i + 2]) and is_greek(text[i + 4]):
            return 0
    return code_line(markup, at) or pass_over(markup, start, end)


cdef inline Py_ssize_t prompt(Markup* markup, Py_ssize_t at) noexcept nogil:
    """A shell's dollar sign."""
    cdef const uint8_t* text = markup.given
    if text[at + 1] == c" " and (is_a(text[at + 2], SMALL) or text[at + 2] in b"./"):
        return code_line(markup, at) if starts_line(text, at) else 0
    return 0


cdef inline Py_ssize_t block_brace(Markup* markup, Py_ssize_t at) noexcept nogil:
    """One that ends a line."""
    cdef const uint8_t* text = markup.given
    if is_a(text[at - 1], BLANK) and is_a(text[at + 1 + (text[at + 1] == c";")], LINE_END):
        return code_line(markup, at)
    return 0
