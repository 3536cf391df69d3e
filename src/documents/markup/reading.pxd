"""What the rules for markup share: their state, and ways to step through text.

A rule reads the text as it was given, and writes to a copy. It gets the place of a byte that may
start its construct, and returns where to go on, or 0 if there is none. A separator stands before
and after each document, and no rule reads past one.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, strlen

from documents.words.rules cimport MarkupNames
from support.simd cimport (
    VECTORS, WIDTH, Hits, bits_of, bytes_between, hits_among, hits_between, hits_equal,
    leading_zeros, low_bits, no_hits, popcount, trailing_zeros,
)
from text.characters cimport spaces


# Limits in bytes. A longer construct is not taken for one, which bounds what damage can hide.
cdef enum:
    REACH = 4096  # a fenced block, a displayed formula or a table's row
    LONGEST_TAG = 1024
    LONGEST_INLINE = 400
    LONGEST_LINE = 160  # of code; a longer one is a paragraph, or a page that lost its line ends
    LONGEST_OPERAND = 32
    DEEPEST_INDENT = 16

cdef enum:
    SEPARATOR = 0x1E  # white space that no rule looks across. It also replaces what is passed over.

# Classes of bytes, to be joined with |.
cdef enum:
    SMALL = 1
    CAPITAL = 2
    DIGIT = 4
    UNDERSCORE = 8
    WIDE = 16  # part of a character outside ASCII
    BLANK = 32
    LINE_END = 64
    INDENT = 128
    IN_CHUNK = 256  # not blank
    IN_LINE = 512
    IN_DOCUMENT = 1024
    LETTER = SMALL | CAPITAL
    ALPHANUMERIC = LETTER | DIGIT
    IN_NAME = ALPHANUMERIC | UNDERSCORE

cdef struct Markup:
    const uint8_t* given
    uint8_t* out
    const MarkupNames* names
    Py_ssize_t erased_end  # nothing from here on has been passed over
    Py_ssize_t row_end  # of the last row of a table
    Py_ssize_t prose_line_end  # of the last line that was found to be no code
    Py_ssize_t open_braces  # of LaTeX
    bint in_long_fence  # the last fence was not closed within reach, so the next one closes it


cdef inline bint within(uint8_t byte, uint8_t low, uint8_t high) noexcept nogil:
    return <uint8_t>(byte - low) <= <uint8_t>(high - low)


cdef inline bint is_a(uint8_t byte, int classes) noexcept nogil:
    """For the classes up to LINE_END. The others are only for skipping."""
    return (
        classes & SMALL and within(byte, c"a", c"z")
        or classes & CAPITAL and within(byte, c"A", c"Z")
        or classes & DIGIT and within(byte, c"0", c"9")
        or classes & UNDERSCORE and byte == c"_"
        or classes & WIDE and byte >= 0x80
        or classes & BLANK and (within(byte, 9, 13) or within(byte, 28, 32))
        or classes & LINE_END and byte in b"\n\r\f\x1e"
    )


cdef inline Hits hits_of(const uint8_t* p, int classes) noexcept nogil:
    """Which bytes are in the classes: any of those before WIDE, or else a single one."""
    cdef Hits hits = no_hits()
    if classes in (BLANK, IN_CHUNK):
        return spaces(p) if classes == BLANK else ~spaces(p)
    if classes == IN_LINE:
        return ~hits_among(p, b"\n\r\f\x1e")
    if classes == INDENT:
        return hits_equal(p, c" ") | hits_equal(p, c"\t")
    if classes == IN_DOCUMENT:
        return ~hits_equal(p, SEPARATOR)
    if classes & SMALL:
        hits |= hits_between(p, c"a", c"z")
    if classes & CAPITAL:
        hits |= hits_between(p, c"A", c"Z")
    if classes & DIGIT:
        hits |= hits_between(p, c"0", c"9")
    if classes & UNDERSCORE:
        hits |= hits_equal(p, c"_")
    return hits


cdef inline uint64_t bytes_of(const uint8_t* p, int classes) noexcept nogil:
    cdef Hits hits[VECTORS]
    cdef int i
    for i in range(VECTORS):
        hits[i] = hits_of(p + WIDTH * i, classes)
    return bits_of(hits)


cdef inline Py_ssize_t skip(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t most, int classes
) noexcept nogil:
    """Past up to `most` bytes of some classes."""
    cdef Py_ssize_t limit = at + most
    cdef uint64_t others
    while at < limit:
        if others := ~bytes_of(text + at, classes):
            return min(at + trailing_zeros(others), limit)
        at += 64
    return limit


cdef inline Py_ssize_t skip_back(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t most, int classes
) noexcept nogil:
    cdef Py_ssize_t limit = at - most
    cdef uint64_t others
    while at > limit:
        if others := ~bytes_of(text + at - 64, classes):
            return max(at - leading_zeros(others), limit)
        at -= 64
    return limit


cdef inline Py_ssize_t skip_same(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t most, uint8_t byte
) noexcept nogil:
    cdef Py_ssize_t limit = at + most
    while at < limit and text[at] == byte:
        at += 1
    return at


cdef inline Py_ssize_t find_either(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t limit, uint8_t one, uint8_t other
) noexcept nogil:
    """The first place before `limit` of one of two bytes, or 0 if a separator comes first."""
    cdef uint64_t found
    cdef Hits hits[VECTORS]
    cdef const uint8_t* p
    cdef int i
    while at < limit:
        for i in range(VECTORS):
            p = text + at + WIDTH * i
            hits[i] = hits_equal(p, one) | hits_equal(p, other) | hits_equal(p, SEPARATOR)
        if found := bits_of(hits):
            at += trailing_zeros(found)
            return at if at < limit and text[at] != SEPARATOR else 0
        at += 64
    return 0


cdef inline Py_ssize_t find(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t limit, uint8_t byte
) noexcept nogil:
    return find_either(text, at, limit, byte, byte)


cdef inline Py_ssize_t line_end(const uint8_t* text, Py_ssize_t at, Py_ssize_t most) noexcept nogil:
    return skip(text, at, most, IN_LINE)


cdef inline Py_ssize_t count_between(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t end, uint8_t low, uint8_t high
) noexcept nogil:
    cdef Py_ssize_t count = 0
    while at < end:
        count += popcount(bytes_between(text + at, low, high) & low_bits(end - at))
        at += 64
    return count


cdef inline bint holds(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t end, uint8_t byte
) noexcept nogil:
    return count_between(text, at, end, byte, byte) != 0


cdef inline bint starts_with(const uint8_t* p, const char* prefix) noexcept nogil:
    return not memcmp(p, prefix, strlen(prefix))


cdef inline bint starts_line(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    return is_a(text[skip_back(text, at, DEEPEST_INDENT, INDENT) - 1], LINE_END)


cdef inline bint follows_glyph(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    """A PDF extractor writes GLYPH<55> for what it cannot map."""
    return text[at - 1] in b"Hh" and (
        starts_with(text + at - 5, b"GLYPH") or starts_with(text + at - 5, b"glyph")
    )
