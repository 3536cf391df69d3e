"""Pass over what is well-formed and no prose.

Vector compares find the few bytes at which a construct may start, and only those are tried, from
left to right. A search for a construct's end stops at the next start of the same construct, and
at a fixed reach, so time is linear whatever is left unclosed.
"""

from libc.stdint cimport uint8_t, uint64_t

from documents.markup.code cimport (
    block_brace, call, greek_variable, operation, option, prompt, snake_case
)
from documents.markup.figures cimport degrees, mask, rate, times_sign
from documents.markup.latex cimport backslash, brace, dollars, tie
from documents.markup.markdown cimport cell_border, fence, inline_code, link_target, list_mark, rule
from documents.markup.reading cimport (
    IN_CHUNK, LETTER, SEPARATOR, Markup, bytes_of, follows_glyph, skip
)
from documents.markup.sentences cimport math_symbols
from documents.markup.web cimport entity, mention, tag, whole_url
from documents.tokens.shapes cimport LONGEST_PLACEHOLDER
from support.simd cimport (
    bytes_among, bytes_between, bytes_equal, low_bits, trailing_zeros, unlikely
)


cdef enum:
    STRIDE = 59  # of 64 bytes; the one before them and the four after them are context


cdef inline uint64_t possible_starts(const uint8_t* p) noexcept nogil:
    """Of the next STRIDE bytes, all at which some rule may hold. Plain prose has hardly any."""
    p -= 1
    cdef uint64_t letters = bytes_of(p, LETTER), dashes = bytes_equal(p, c"-")
    cdef uint64_t ruling = bytes_between(p, c"-", c".")
    cdef uint64_t followed = ruling & (ruling >> 1 | ruling >> 2)
    return (
        bytes_among(p, b"#$&*+/<=>@[\\]_`{|}~")
        | bytes_equal(p, c"(") & ~(bytes_equal(p, c" ") << 1)
        | bytes_among(p, b"xX") & ~(letters << 1)
        | dashes & ~((letters | dashes) << 1) & (~dashes >> 1 | letters >> 2)
        | ruling & (followed >> 1 | followed >> 2)
    ) >> 1


cdef inline uint64_t wide_starts(const uint8_t* p) noexcept nogil:
    """The same for bytes outside ASCII. No variable lies within 22 bytes of a Greek word."""
    cdef uint64_t greek = bytes_between(p, 0xCE, 0xCF), near_greek_word = 0
    if greek and not bytes_equal(p, SEPARATOR):
        near_greek_word = greek & greek >> 2 & greek >> 4
        near_greek_word |= near_greek_word << 1 | near_greek_word >> 1
        near_greek_word |= near_greek_word << 3 | near_greek_word >> 3
        near_greek_word |= near_greek_word << 6 | near_greek_word >> 6
        near_greek_word |= near_greek_word << 12 | near_greek_word >> 12
    cdef uint64_t degree_signs = bytes_equal(p, 0xC2) & bytes_equal(p + 1, 0xB0)
    return math_symbols(p) | degree_signs | greek & ~near_greek_word


cdef inline Py_ssize_t try_rules(Markup* markup, Py_ssize_t at) except -1 nogil:
    cdef uint8_t byte = markup.given[at]
    if byte in b"<&" and follows_glyph(markup.given, at):
        return skip(markup.given, at, LONGEST_PLACEHOLDER, IN_CHUNK)
    if byte == c"`":
        return fence(markup, at) or inline_code(markup, at)
    elif byte == c"~":
        return fence(markup, at) or tie(markup, at) or rule(markup, at)
    elif byte == c"$":
        return dollars(markup, at) or prompt(markup, at)
    elif byte == c"\\":
        return backslash(markup, at)
    elif byte in b"{}":
        return brace(markup, at) or block_brace(markup, at)
    elif byte == c"<":
        return tag(markup, at) or operation(markup, at)
    elif byte == c"&":
        return entity(markup, at)
    elif byte == c"]":
        return link_target(markup, at)
    elif byte == c"/":
        return whole_url(markup, at) or rate(markup, at)
    elif byte == c"x":
        return times_sign(markup, at) or mask(markup, at)
    elif byte == c"X":
        return mask(markup, at)
    elif byte == c"@":
        return mention(markup, at)
    elif byte == c"#":
        return mention(markup, at) or rule(markup, at) or list_mark(markup, at)
    elif byte == c"|":
        return cell_border(markup, at)
    elif byte == c".":
        return rule(markup, at)
    elif byte == c"-":
        return rule(markup, at) or list_mark(markup, at) or option(markup, at)
    elif byte == c"_":
        return rule(markup, at) or snake_case(markup, at)
    elif byte == c"=":
        return rule(markup, at) or operation(markup, at)
    elif byte == c"*":
        return rule(markup, at) or list_mark(markup, at)
    elif byte == c"+":
        return rule(markup, at) or list_mark(markup, at) or operation(markup, at)
    elif byte == c">":
        return list_mark(markup, at) or operation(markup, at)
    elif byte in b"([":
        return call(markup, at)
    elif byte == 0xC2:
        return degrees(markup, at)
    elif byte in (0xCE, 0xCF):
        return greek_variable(markup, at)
    elif byte in (0xE2, 0xF0):
        return operation(markup, at)
    return 0


cdef inline Py_ssize_t read_markup(
    Markup* markup, Py_ssize_t at, Py_ssize_t limit, bint has_wide
) except -1 nogil:
    """Apply the rules that start in a range. Return where to go on, which may be past it."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t base, end
    cdef uint64_t starts
    while at < limit:
        base = at
        starts = possible_starts(text + base) | (wide_starts(text + base) if has_wide else 0)
        at = min(base + STRIDE, limit)
        starts &= low_bits(at - base)
        while unlikely(starts != 0):
            end = try_rules(markup, base + trailing_zeros(starts))
            starts &= (starts - 1) & ~low_bits(max(end - base, 0))
            at = max(at, end)
    return at
