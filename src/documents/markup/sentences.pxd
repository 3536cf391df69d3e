"""Whether some text reads as prose. Two stray signs around a sentence must not hide it.

Only the form of a word counts here, so that a misread word is as much one as a listed word.
"""

from libc.stdint cimport uint8_t, uint64_t

from documents.markup.reading cimport (
    IN_CHUNK, LETTER, SMALL, bytes_of, count_between, find, hits_of, holds, skip
)
from support.simd cimport (
    Hits, bytes_between, bytes_where, hits_among, hits_between, hits_equal, low_bits, popcount,
    trailing_zeros, unlikely,
)


cdef enum:
    SENTENCE = 4  # words in a row, or letters of a script that may have no spaces

cdef struct Wording:
    bint has_sentence
    Py_ssize_t in_chunks  # bytes
    Py_ssize_t in_words
    Py_ssize_t run  # the words in a row at the end

# Masks of 64 bytes.
cdef struct Window:
    uint64_t letters
    uint64_t wide
    uint64_t signs  # that no word of prose has
    uint64_t inner_stops  # before a small letter

# Of one chunk.
cdef struct Spelling:
    Py_ssize_t half_letters
    uint64_t faults


cdef inline Hits math_symbols(const uint8_t* p) noexcept nogil:
    """Where arrows, operators and letters of the mathematical alphabets start."""
    return (
        hits_equal(p, 0xE2) & hits_between(p + 1, 0x86, 0x8B)
        | hits_equal(p, 0xF0) & hits_equal(p + 1, 0x9D)
    )


cdef inline Hits odd_signs(const uint8_t* p) noexcept nogil:
    return math_symbols(p) | ~(
        hits_of(p, LETTER) | hits_between(p, 0x80, 0xFF) | hits_among(p, b"'\",.;:!?)-")
    )


cdef inline Hits inner_stops(const uint8_t* p) noexcept nogil:
    return hits_equal(p, c".") & hits_of(p + 1, SMALL)


cdef inline Window window_at(const uint8_t* p) noexcept nogil:
    return Window(
        bytes_of(p, LETTER), bytes_between(p, 0x80, 0xFF), bytes_where(odd_signs, p),
        bytes_where(inner_stops, p),
    )


cdef inline void add_spelling(
    Spelling* spelling, const Window* window, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Add what a window holds of a chunk, whose places count from the window's start."""
    cdef uint64_t inside = low_bits(end) & ~low_bits(start)
    spelling.half_letters += 2 * popcount(window.letters & inside) + popcount(window.wide & inside)
    spelling.faults |= (window.signs | window.inner_stops & low_bits(end - 1)) & inside


cdef inline bint spells_word(Spelling spelling, uint8_t first) noexcept nogil:
    return (spelling.half_letters >= 4) & (spelling.faults == 0) & (first != c"-")


cdef inline bint is_word(const uint8_t* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Whether a chunk has about two letters or more, and only the punctuation of prose."""
    cdef Spelling spelling = Spelling(0, 0)
    cdef Window window
    cdef Py_ssize_t at
    start += text[start] == c"("
    for at in range(start, end, 64):
        window = window_at(text + at)
        add_spelling(&spelling, &window, 0, end - at)
    return spells_word(spelling, text[start])


cdef inline bint is_unspaced(const uint8_t* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Letters of three bytes start with E0 to ED, but E2 starts signs."""
    return SENTENCE <= (
        count_between(text, start, end, 0xE0, 0xED) - count_between(text, start, end, 0xE2, 0xE2)
    )


cdef inline void add_chunk(
    Wording* wording, uint8_t first, Py_ssize_t size, bint is_a_word
) noexcept nogil:
    cdef bint is_neutral = (size == 1) & ((first == c"a") | (first == c"I"))
    wording.in_chunks += size
    wording.in_words += size * is_a_word
    wording.run = (wording.run + is_a_word) * (is_a_word | is_neutral)
    wording.has_sentence |= wording.run == SENTENCE


cdef inline Wording wording_of(const uint8_t* text, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """It may stop at the first sentence. The chunks that a window holds share its masks."""
    cdef Wording found = Wording(False, 0, 0, 0)
    cdef Window window
    cdef Spelling spelling
    cdef Py_ssize_t start, stop, first
    cdef uint64_t filled, starts, stops
    cdef const uint8_t* p
    while at < end and not found.has_sentence:
        p = text + at
        window, filled = window_at(p), bytes_of(p, IN_CHUNK) & low_bits(end - at)
        starts, stops = filled & ~(filled << 1), ~filled & filled << 1
        while stops:
            start, stop = trailing_zeros(starts), trailing_zeros(stops)
            starts, stops = starts & (starts - 1), stops & (stops - 1)
            first, spelling = start + (p[start] == c"("), Spelling(0, 0)
            add_spelling(&spelling, &window, first, stop)
            add_chunk(&found, p[start], stop - start, spells_word(spelling, p[first]))
            if unlikely(popcount(window.wide >> start & low_bits(stop - start)) >= SENTENCE):
                found.has_sentence |= is_unspaced(p, start, stop)
        if starts != 1:
            at += trailing_zeros(starts) if starts else 64
            continue
        stop = skip(text, at, end - at, IN_CHUNK)  # a chunk that fills the window
        add_chunk(&found, p[0], stop - at, is_word(text, at, stop))
        found.has_sentence |= is_unspaced(text, at, stop)
        at = stop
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
