"""Where a document can be cut, so that its pieces' counts add up to its own.

Four rules look past white space: those for a hyphen or a Chinese or Japanese letter at a line's
end, for letters that stand alone, and for private characters that do. Any other chunk's end is a
safe place.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from documents.tokens.marks cimport decode_before, is_hyphen, is_private
from support.utf8 cimport Decoded, decode
from text.characters cimport DIGIT, LETTER, MARK, SPACE, character, flags, is_space


cdef enum:
    FIRST_SYLLABLE = 0x3000  # from here, in Chinese, Japanese and Korean, one letter can be a word
    SPACED_OUT_RUN = 3  # so many letters in a row, each alone, are a word that was spaced out

cdef enum Ending:
    SAFE
    UNSAFE
    LONE_LETTER
    PRIVATE


cdef inline int may_be_spaced_out(uint32_t point) except -1 nogil:
    return point < FIRST_SYLLABLE and flags(character(point)) & LETTER != 0


cdef inline bint may_be_in_run(uint32_t point) noexcept nogil:
    """Whether a letter is of a script that some model cuts, so that a token may end after it."""
    if point < 0x1100:
        return 0xE00 <= point < 0xF00 or 0x1000 <= point < 0x10A0  # Thai and Lao; Burmese
    return point < 0x1200 or 0x1780 <= point < 0x1800 or point >= FIRST_SYLLABLE  # jamo; Khmer


cdef inline bint breaks_anywhere(uint32_t point) noexcept nogil:
    """Kana and Han characters, between which a line may end in the middle of a word."""
    return 0x3040 <= point < 0xA000


cdef inline int may_end_run(uint32_t point) except -1 nogil:
    """Whether a character may be the last of a cluster whose normal form breaks anywhere."""
    cdef uint64_t entry = character(point)
    if flags(entry) & LETTER:
        return breaks_anywhere(decode(<uint8_t*>&entry, 4).point)
    return point >= FIRST_SYLLABLE and flags(entry) & MARK != 0


cdef inline int ending_of(const uint8_t* text, Py_ssize_t end, Decoded last) except -1 nogil:
    cdef uint32_t before
    if is_hyphen(last.point) or flags(character(last.point)) & SPACE:
        return UNSAFE
    if is_private(last.point):
        return PRIVATE
    if text[end] in b"\r\n" and may_end_run(last.point):
        return UNSAFE
    if may_be_spaced_out(last.point):
        before = decode_before(text, end - last.size).point
        if not flags(character(before)) & (LETTER | DIGIT) or may_be_in_run(before):
            return LONE_LETTER
    return SAFE


cdef inline Py_ssize_t last_cut(
    const uint8_t* text, Py_ssize_t first, Py_ssize_t end
) except -1 nogil:
    """The last safe place in a range, or 0.

    The middle of a long run of lone characters is safe too: each side keeps enough to be a run.
    """
    cdef Py_ssize_t at, middle = 0, run = 0, run_start = 0
    cdef int ending, run_of = SAFE
    cdef bint continued
    cdef Decoded last
    for at in range(end - 1, max(first, 1) - 1, -1):
        if not is_space(text[at]) or is_space(text[at - 1]):
            continue
        last = decode_before(text, at)
        if (ending := ending_of(text, at, last)) == SAFE:
            return at
        continued = ending == run_of != UNSAFE and at + 1 == run_start and text[at] == c" "
        run, run_of, run_start = run + 1 if continued else 1, ending, at - last.size
        if run == SPACED_OUT_RUN + 1:
            middle = at
        elif run > 2 * SPACED_OUT_RUN:
            return middle
    return 0
