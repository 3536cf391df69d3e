"""Running text to the words that may tell its language.

They are the tokens of documents/tokens/marks.pxd, changed so that one rule serves every language:

- An apostrophe ends a word, since wordfreq's lists have "l" and "homme".
- Each Chinese, Japanese or Korean character is a word.
- Digits, and whatever stands within a tag, are left out.
- A word that touches a sign of code is noted, as in an address, a formula or an identifier.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from documents.tokens.marks cimport (
    APOSTROPHES, DIGITS, SPLIT, TOKEN, bitmap, follows, mark, precedes
)
from documents.tokens.tokenise cimport Tokens, list_edges
from documents.words.rules cimport TextRules
from support.bitmap cimport bit_at
from support.block cimport BITMAP_WORDS
from support.simd cimport bytes_among, bytes_between, bytes_equal, unlikely


cdef enum:
    # The first bytes of U+3000 to U+D7FF, whose letters are kana, Han characters and Hangul.
    FIRST_SYLLABLE_LEAD = 0xE3
    LAST_SYLLABLE_LEAD = 0xED

cdef struct Splitter:
    Tokens tokens
    uint64_t by_code[BITMAP_WORDS]  # the places just before and after a sign of code
    const TextRules* rules  # all zeros: no punctuation belongs to a word


cdef inline uint64_t code_signs(const uint8_t* p) noexcept nogil:
    return bytes_among(p, b"#$%&/=@\\_`{|}") | bytes_between(p, c"0", c"9")


cdef inline uint64_t within_tags(const uint8_t* p, uint64_t* is_open) noexcept nogil:
    """From a < before a letter or slash, up to the next > or the end of the line."""
    cdef uint64_t opening = bytes_equal(p, c"<")
    if not unlikely(opening | is_open[0] != 0):
        return 0
    opening &= (
        bytes_between(p + 1, c"a", c"z") | bytes_between(p + 1, c"A", c"Z")
        | bytes_equal(p + 1, c"/")
    )
    cdef uint64_t goes_on = ~(bytes_equal(p, c">") | bytes_equal(p, c"\n"))
    opening |= is_open[0] & goes_on
    # The carry of an addition runs from each opening to its end.
    cdef uint64_t within = ((goes_on + opening) ^ goes_on | opening) & goes_on
    is_open[0] = within >> 63
    return within


cdef inline uint64_t wide_apostrophes(const uint8_t* p, uint64_t* carry) noexcept nogil:
    """Each byte of U+00B4, U+02BC and U+2019."""
    cdef uint64_t pairs = (
        bytes_equal(p, 0xC2) & bytes_equal(p + 1, 0xB4)
        | bytes_equal(p, 0xCA) & bytes_equal(p + 1, 0xBC)
    )
    cdef uint64_t triples = (
        bytes_equal(p, 0xE2) & bytes_equal(p + 1, 0x80) & bytes_equal(p + 2, 0x99)
    )
    cdef uint64_t found = 3 * pairs | 7 * triples | carry[0]
    carry[0] = pairs >> 63 | triples >> 62 | triples >> 63
    return found


cdef inline int split_words(Splitter* splitter, uint8_t* text, uint32_t size) except -1 nogil:
    cdef Tokens* tokens = &splitter.tokens
    cdef uint64_t* token = bitmap(&tokens.marks, TOKEN)
    cdef uint64_t code, syllables, in_tag = 0, apostrophe_carry = 0, last_code = 0
    cdef uint64_t last_syllables = 0
    cdef const uint8_t* p
    cdef Py_ssize_t i, chunks = size // 64 + 1
    mark(&tokens.marks, splitter.rules, text, size)
    for i in range(chunks):
        p = text + 64 * i
        code = code_signs(p) | (bytes_equal(p, c".") | bytes_equal(p, c":")) & follows(token, i) & (
            precedes(token, i) | bytes_equal(p + 1, c"/")
        )
        splitter.by_code[i], last_code = code | code << 1 | last_code >> 63, code
    for i in range(chunks):
        p = text + 64 * i
        token[i] &= ~(
            bitmap(&tokens.marks, DIGITS)[i] | bitmap(&tokens.marks, APOSTROPHES)[i]
            | wide_apostrophes(p, &apostrophe_carry) | within_tags(p, &in_tag)
        )
        syllables = token[i] & bytes_between(p, FIRST_SYLLABLE_LEAD, LAST_SYLLABLE_LEAD)
        bitmap(&tokens.marks, SPLIT)[i] = syllables | syllables << 3 | last_syllables >> 61
        last_syllables = syllables
    list_edges(tokens)
    return 0


cdef inline bint touches_code(const Splitter* splitter, Py_ssize_t word) noexcept nogil:
    cdef const uint32_t* edges = splitter.tokens.edges + 2 * word
    return bit_at(splitter.by_code, edges[0]) | bit_at(splitter.by_code, edges[1])
