"""Whether some text reads as prose. Two stray signs around a sentence must not hide it.

Only the form of a word counts here, so that a misread word is as much one as a listed word.
"""

from libc.stdint cimport uint8_t, uint64_t

from documents.markup.reading cimport (
    BLANK, IN_CHUNK, LETTER, SMALL, bytes_of, count_between, find, holds, skip
)
from support.simd cimport bytes_among, bytes_between, bytes_equal, low_bits, popcount


cdef enum:
    SENTENCE = 4  # words in a row, or letters of a script that may have no spaces

cdef struct Wording:
    bint has_sentence
    Py_ssize_t in_chunks  # bytes
    Py_ssize_t in_words


cdef inline uint64_t math_symbols(const uint8_t* p) noexcept nogil:
    """Where arrows, operators and letters of the mathematical alphabets start."""
    return (
        bytes_equal(p, 0xE2) & bytes_between(p + 1, 0x86, 0x8B)
        | bytes_equal(p, 0xF0) & bytes_equal(p + 1, 0x9D)
    )


cdef inline bint is_word(const uint8_t* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Whether a chunk has about two letters or more, and only the punctuation of prose."""
    cdef Py_ssize_t at, half_letters = 0
    cdef uint64_t inside, letters, wide, faults = 0
    cdef const uint8_t* p
    start += text[start] == c"("
    for at in range(start, end, 64):
        p, inside = text + at, low_bits(end - at)
        letters, wide = bytes_of(p, LETTER) & inside, bytes_between(p, 0x80, 0xFF) & inside
        half_letters += 2 * popcount(letters) + popcount(wide)
        faults |= inside & ~(letters | wide | bytes_among(p, b"'\",.;:!?)-"))
        faults |= bytes_equal(p, c".") & bytes_of(p + 1, SMALL) & low_bits(end - at - 1)
        if wide:
            faults |= math_symbols(p) & inside
    return (half_letters >= 4) & (faults == 0) & (text[start] != c"-")


cdef inline bint is_unspaced(const uint8_t* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Letters of three bytes start with E0 to ED, but E2 starts signs."""
    return SENTENCE <= (
        count_between(text, start, end, 0xE0, 0xED) - count_between(text, start, end, 0xE2, 0xE2)
    )


cdef inline Wording wording_of(const uint8_t* text, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """It stops at the first sentence."""
    cdef Wording found = Wording(False, 0, 0)
    cdef Py_ssize_t start, run = 0
    cdef bint may_be_unspaced = is_unspaced(text, at, end)
    while not found.has_sentence and (start := skip(text, at, end - at, BLANK)) < end:
        at = skip(text, start, end - start, IN_CHUNK)
        found.in_chunks += at - start
        if is_word(text, start, at):
            found.in_words += at - start
            run += 1
        elif at - start > 1 or text[start] not in b"aI":
            run = 0
        found.has_sentence = run == SENTENCE or may_be_unspaced and is_unspaced(text, start, at)
    return found


cdef inline bint is_sentence(const uint8_t* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    if count_between(text, start, end, 0, 32) < SENTENCE - 1 and not is_unspaced(text, start, end):
        return False
    return wording_of(text, start, end).has_sentence


cdef inline bint has_blank_line(const uint8_t* text, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    while at := find(text, at, end, 10):
        at += 1
        while at < end and text[at] in b" \t\r":
            at += 1
        if at < end and text[at] == 10:
            return True
    return False


cdef inline bint may_be_inline(
    const uint8_t* text, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Whether what lies between two marks may be code or a formula within a paragraph."""
    return not (has_blank_line(text, start, end) or is_sentence(text, start, end))


cdef inline bint may_be_displayed(
    const uint8_t* text, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """A formula on lines of its own may hold a sentence, within a command."""
    return not has_blank_line(text, start, end) and (
        holds(text, start, end, c"\\") or not is_sentence(text, start, end)
    )
