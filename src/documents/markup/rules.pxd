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
    IN_CHUNK, LETTER, SEPARATOR, Markup, follows_glyph, hits_of, skip
)
from documents.markup.sentences cimport math_symbols
from documents.markup.web cimport entity, mention, tag, whole_url
from documents.tokens.shapes cimport LONGEST_PLACEHOLDER
from support.bitmap cimport next_bit
from support.simd cimport (
    Hits, bytes_between, bytes_equal, bytes_where, hits_alike, hits_among, hits_between, hits_equal
)


cdef inline Hits ascii_starts(const uint8_t* p) noexcept nogil:
    """All the ASCII bytes at which some rule may hold. Plain prose has hardly any."""
    cdef Hits doubled = hits_alike(p, p + 1)
    cdef Hits opens = hits_equal(p, c"-") & ~hits_equal(p - 1, c"-") & (
        ~doubled | hits_between(p + 2, c"A", c"z")
    )
    cdef Hits thrice = hits_alike(p, p + 2) | doubled & hits_alike(p, p + 3)
    return (
        hits_among(p, b"#$&*+/<=>@[\\]_`{|}~")
        | hits_equal(p, c"(") & ~hits_equal(p - 1, c" ")
        | (hits_equal(p, c"x") | hits_equal(p, c"X") | opens) & ~hits_of(p - 1, LETTER)
        | hits_between(p, c"-", c".") & thrice
    )


cdef inline Hits wide_signs(const uint8_t* p) noexcept nogil:
    return math_symbols(p) | hits_equal(p, 0xC2) & hits_equal(p + 1, 0xB0)  # the degree sign


cdef inline uint64_t wide_starts(const uint8_t* p) noexcept nogil:
    """The same for 64 bytes outside ASCII. No variable lies within 22 bytes of a Greek word."""
    cdef uint64_t separators, greek = bytes_between(p, 0xCE, 0xCF), near_word = 0
    if greek:
        separators = bytes_equal(p, SEPARATOR)
        near_word = greek & greek >> 2 & greek >> 4 & ~(separators >> 1 | separators >> 3)
        if separators:  # the word may be in another document, so only its own letters are safe
            near_word |= near_word << 2 | near_word << 4
        else:
            near_word |= near_word << 1 | near_word >> 1
            near_word |= near_word << 3 | near_word >> 3
            near_word |= near_word << 6 | near_word >> 6
            near_word |= near_word << 12 | near_word >> 12
    return bytes_where(wide_signs, p) | greek & ~near_word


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
    Markup* markup, const uint64_t* starts, Py_ssize_t at, Py_ssize_t limit, Py_ssize_t known
) except -1 nogil:
    """Apply the rules that may start from `at` up to `limit`. Return the next place to try.

    `starts` has a bit for each place before `known` at which a rule may start.
    """
    while at < limit:
        at = max(try_rules(markup, at), at + 1)
        at = max(at, <Py_ssize_t>next_bit(starts, True, at, known))
    return at
