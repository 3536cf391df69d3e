"""The first stage of a scan: count a text's faults, and leave only its prose to be tokenised.

The text is kept twice, at the same places: as it was given, and as the tokeniser gets it. A rule
looks only so far ahead and changes only so much behind, and the stage stays that far from the ends
of what it has. So a result does not depend on how the text arrives or where the buffer is cut.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memmove, memset

from documents.columns cimport ALL_CHARACTERS, LOOPED, MOJIBAKE, PASSED_OVER
from documents.faults.loops cimport LONGEST_PERIOD, LOOK_BACK, Loops, count_looped
from documents.faults.mojibake cimport count_mojibake
from documents.markup.reading cimport REACH, SEPARATOR, Markup, count_characters
from documents.markup.rules cimport read_markup
from documents.words.rules cimport MarkupNames
from support.block cimport RAW_BYTES, SLACK
from support.simd cimport (
    WIDTH, Bytes, all_bytes, bytes_between, bytes_equal, load_bytes, low_bits, popcount, store_bytes
)


cdef enum:
    AHEAD = REACH + SLACK
    BEHIND = LOOK_BACK  # which is further than any rule for markup looks back
    MARGIN = 64

# Places in the buffer. The first four are in order.
cdef struct Prose:
    Py_ssize_t settled  # no rule will change what lies before
    Py_ssize_t counted
    Py_ssize_t next_rule
    Py_ssize_t read
    Py_ssize_t wide_end  # the text is ASCII from here on
    Markup markup
    Loops loops
    uint8_t memory[MARGIN + RAW_BYTES + SLACK + LONGEST_PERIOD]


cdef inline uint8_t* given_text(Prose* prose) noexcept nogil:
    return prose.memory + MARGIN


cdef inline void begin_document(Prose* prose, Py_ssize_t at) noexcept nogil:
    prose.settled = prose.counted = prose.next_rule = prose.read = prose.wide_end = at
    prose.markup.erased_end = prose.markup.row_end = prose.markup.prose_line_end = at
    prose.markup.open_braces = prose.markup.in_long_fence = 0
    prose.loops = Loops(at, 0, at, 0)


cdef inline void open_prose(Prose* prose, uint8_t* out, const MarkupNames* names) noexcept nogil:
    memset(prose.memory, SEPARATOR, MARGIN)
    prose.markup.given, prose.markup.out, prose.markup.names = given_text(prose), out, names
    begin_document(prose, 0)


cdef inline Py_ssize_t count_passed_over(
    const Markup* markup, Py_ssize_t at, Py_ssize_t end
) noexcept nogil:
    cdef Py_ssize_t count = 0
    cdef uint64_t erased
    while at < end:
        erased = bytes_equal(markup.out + at, SEPARATOR) & low_bits(end - at)
        erased &= ~bytes_equal(markup.given + at, SEPARATOR)
        count += popcount(erased & ~bytes_between(markup.given + at, 0x80, 0xBF))
        at += 64
    return count


cdef inline bint copy_text(uint8_t* out, const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """Return whether any of it, or of the few bytes after it, is outside ASCII."""
    cdef uint8_t seen[64]
    cdef Bytes together = all_bytes(0)
    cdef Py_ssize_t at = 0
    while at < size:
        together |= load_bytes(text + at)
        store_bytes(out + at, load_bytes(text + at))
        at += WIDTH
    for at in range(64 // WIDTH):
        store_bytes(seen + WIDTH * at, together)
    return bytes_between(seen, 0x80, 0xFF) != 0


cdef inline int take_text(
    Prose* prose, int64_t* row, Py_ssize_t size, bint is_last
) except -1 nogil:
    """Take the `size` bytes that were added to the given text, and settle what can be.

    The last ones of a document get a separator after them.
    """
    cdef uint8_t* text = given_text(prose)
    cdef Py_ssize_t start = prose.counted, read = prose.read + size
    cdef Py_ssize_t limit = read if is_last else max(start, read - AHEAD)
    cdef Py_ssize_t settled = read if is_last else max(prose.settled, limit - BEHIND)
    text[read] = SEPARATOR
    if copy_text(prose.markup.out + prose.read, text + prose.read, size + 1):
        prose.wide_end = read
    cdef bint has_wide = prose.wide_end > start
    row[ALL_CHARACTERS] += count_characters(text, start, limit) if has_wide else limit - start
    if has_wide:
        row[MOJIBAKE] += count_mojibake(text, start, limit)
    row[LOOPED] += count_looped(&prose.loops, text, limit, read)
    prose.next_rule = read_markup(&prose.markup, prose.next_rule, limit, has_wide)
    row[PASSED_OVER] += count_passed_over(
        &prose.markup, prose.settled, min(settled, prose.markup.erased_end)
    )
    prose.settled, prose.counted, prose.read = settled, limit, read
    if is_last:
        begin_document(prose, read + 1)
    return 0


cdef inline void drop_text(Prose* prose, Py_ssize_t size) noexcept nogil:
    """Follow the buffer, whose first `size` bytes are done with."""
    memmove(given_text(prose), given_text(prose) + size, prose.read - size)
    prose.settled -= size
    prose.counted -= size
    prose.next_rule -= size
    prose.read -= size
    prose.wide_end -= size
    prose.markup.erased_end -= size
    prose.markup.row_end -= size
    prose.markup.prose_line_end -= size
    prose.loops.next_sample -= size
    prose.loops.end -= size
