"""The two changes that rules make to the text. Neither moves a byte, so places stay right."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from documents.markup.reading cimport (
    ALPHANUMERIC, BLANK, DIGIT, IN_CHUNK, LETTER, SEPARATOR, WIDE, Markup, follows_glyph, is_a,
    skip, skip_back, starts_with, within
)
from documents.tokens.marks cimport is_private, is_unreadable
from support.simd cimport (
    Hits, bytes_where, hits_among, hits_between, hits_equal, low_bits, trailing_zeros
)
from support.utf8 cimport CODE_POINTS, continues, decode, encode
from text.characters cimport LETTER as ANY_LETTER
from text.characters cimport character, flags


cdef enum:
    SOFT_HYPHEN = 0xAD
    RIGHT_QUOTE = 0x2019


cdef inline bint is_lost(uint32_t point) noexcept nogil:
    return is_unreadable(point) or is_private(point)


cdef inline bint is_capital_hex(uint8_t byte) noexcept nogil:
    return is_a(byte, DIGIT) or within(byte, c"A", c"F")


cdef inline bint starts_lost_glyph(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """An unreadable character or a PDF extractor's placeholder, within a range."""
    cdef Py_ssize_t number = at + 2
    if text[at] == c"(":
        return at + 5 <= end and starts_with(text + at, b"(cid:")
    if text[at] in b"<&":
        return at >= start + 5 and follows_glyph(text, at)
    if text[at] != c"/":
        return not continues(text[at]) and is_lost(decode(text + at, end - at).point)
    if starts_with(text + at, b"/uni") or starts_with(text + at, b"/gid"):
        number += 2
    elif text[at + 1] != c"G":
        return False
    return number + 2 <= end and is_capital_hex(text[number]) and is_capital_hex(text[number + 1])


cdef inline Hits may_be_lost(const uint8_t* p) noexcept nogil:
    return (
        ~(hits_between(p, 9, 13) | hits_between(p, 28, 126))
        | hits_equal(p, c"(") & hits_equal(p + 4, c":")
        | hits_among(p, b"/<&")
    )


cdef inline Py_ssize_t erase(Markup* markup, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Pass over a range, but for its chunks that hold a lost glyph. Return its end."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t base, at = start, kept_end = start
    cdef uint64_t suspects
    while at < end:
        base, suspects = at, bytes_where(may_be_lost, text + at) & low_bits(end - at)
        while suspects:
            at = base + trailing_zeros(suspects)
            if continues(text[at]) or starts_lost_glyph(text, at, start, end):
                memset(
                    markup.out + kept_end, SEPARATOR,
                    skip_back(text, at, at - kept_end, IN_CHUNK) - kept_end,
                )
                at = kept_end = skip(text, at, end - at, IN_CHUNK)
            else:
                at += decode(text + at, end - at).size
            suspects &= ~low_bits(at - base)
        at = max(at, base + 64)
    memset(markup.out + kept_end, SEPARATOR, end - kept_end)
    markup.erased_end = max(markup.erased_end, end)
    return end


cdef inline Py_ssize_t pass_over(Markup* markup, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Erase a construct in a sentence, with the ending and punctuation that would stand alone."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t _, rest = end
    if text[end + (text[end] == c"'")] == c"s":
        rest += 1 + (text[end] == c"'")
    elif starts_with(text + end + (text[end] == c"-"), b"th"):
        rest += 2 + (text[end] == c"-")
    if is_a(text[rest], ALPHANUMERIC | WIDE):
        rest = end
    rest += text[rest] == c" " and text[rest + 1] in b".," and is_a(text[rest + 2], BLANK)
    for _ in range(3):
        rest += text[rest] in b".,;:)"
    erase(markup, start - (text[start - 1] in b"(:"), rest)
    return end


cdef inline void pad(uint8_t* out, Py_ssize_t size) noexcept nogil:
    """Write what normalisation drops. Soft hyphens come first, since one may join two lines."""
    while size % 3:
        memcpy(out, b"\xc2\xad", 2)
        out, size = out + 2, size - 2
    while size:
        memcpy(out, b"\xe2\x80\x8b", 3)  # zero-width space
        out, size = out + 3, size - 3


cdef inline Py_ssize_t stand_for(
    Markup* markup, Py_ssize_t start, Py_ssize_t end, uint32_t point
) except -1 nogil:
    """Put a character in place of its entity or escape, if it is part of a word."""
    cdef const uint8_t* text = markup.given
    cdef uint8_t encoded[4]
    if not 0 < point < CODE_POINTS or 0xD800 <= point < 0xE000:
        return 0
    cdef bint follows_letter = is_a(text[start - 1], ALPHANUMERIC | WIDE) or text[start - 1] == c";"
    cdef bint is_inner = follows_letter and (is_a(text[end], LETTER | WIDE) or text[end] == c"&")
    if not (
        flags(character(point)) & ANY_LETTER or c"0" <= point <= c"9" or is_lost(point)
        or is_inner and point in (39, RIGHT_QUOTE, SOFT_HYPHEN)
    ):
        return pass_over(markup, start, end)
    cdef Py_ssize_t size = encode(encoded, point)
    memcpy(markup.out + (end - size if follows_letter else start), encoded, size)
    pad(markup.out + (start if follows_letter else start + size), end - start - size)
    return end


cdef inline Py_ssize_t read_number(
    uint32_t* number, const uint8_t* text, Py_ssize_t at, Py_ssize_t most, uint32_t base
) noexcept nogil:
    """Read up to `most` digits, and return their end."""
    cdef Py_ssize_t limit = at + most
    cdef uint32_t digit
    number[0] = 0
    while at < limit and is_a(text[at], ALPHANUMERIC):
        digit = text[at] - c"0" if is_a(text[at], DIGIT) else (text[at] | 32) - c"a" + 10
        if digit >= base:
            break
        number[0], at = number[0] * base + digit, at + 1
    return at
