"""The first stage of a scan: count a text's faults, and leave only its prose to be tokenised.

The text is kept twice, at the same places: as it was given, and as the tokeniser gets it. A rule
looks only so far ahead and changes only so much behind, and the stage stays that far from the ends
of what it has. So a result does not depend on how the text arrives or where the buffer is cut.

One survey finds the few places that need a closer look, in as many documents as the buffer holds.
So a short line of plain prose costs next to nothing of its own.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from documents.columns cimport ALL_CHARACTERS, LOOPED, MOJIBAKE, PASSED_OVER
from documents.faults.loops cimport LONGEST_PERIOD, LOOK_BACK, SHORTEST_LOOP, Loops, count_looped
from documents.faults.mojibake cimport count_mojibake
from documents.markup.reading cimport REACH, SEPARATOR, Markup
from documents.markup.rules cimport ascii_starts, read_markup, wide_starts
from documents.words.rules cimport MarkupNames
from support.bitmap cimport bits_before, next_bit
from support.block cimport BITMAP_WORDS, RAW_BYTES, SLACK, copy_down
from support.simd cimport bytes_equal, bytes_where, low_bits, popcount
from support.utf8 cimport continuations, continues


cdef enum:
    AHEAD = REACH + SLACK
    BEHIND = LOOK_BACK  # which is further than any rule for markup looks back
    MARGIN = 64

# Where the text has UTF-8 continuation bytes, which turns a size in bytes into one in characters.
cdef struct Continuations:
    uint64_t bits[BITMAP_WORDS]
    uint32_t before[BITMAP_WORDS]

cdef struct Prose:
    # Places in the buffer, in order.
    Py_ssize_t settled  # no rule will change what lies before
    Py_ssize_t counted
    Py_ssize_t surveyed
    Py_ssize_t read

    Py_ssize_t next_rule  # no rule starts between `counted` and here
    uint64_t starts[BITMAP_WORDS + 8]  # where one may, from `counted` to `surveyed`
    Continuations continuations  # in the same range
    Markup markup
    Loops loops
    uint8_t memory[MARGIN + RAW_BYTES + SLACK + LONGEST_PERIOD]


cdef inline uint8_t* given_text(Prose* prose) noexcept nogil:
    return prose.memory + MARGIN


cdef inline void begin_document(Prose* prose, Py_ssize_t at) noexcept nogil:
    prose.settled = prose.counted = at
    prose.markup.erased_end = prose.markup.row_end = prose.markup.prose_line_end = at
    prose.markup.open_braces = prose.markup.in_long_fence = 0
    prose.loops = Loops(at, 0, at, 0)


cdef inline void open_prose(Prose* prose, uint8_t* out, const MarkupNames* names) noexcept nogil:
    memset(prose.memory, SEPARATOR, MARGIN)
    prose.markup.given, prose.markup.out, prose.markup.names = given_text(prose), out, names
    prose.surveyed = prose.read = prose.next_rule = 0
    begin_document(prose, 0)


cdef inline Py_ssize_t count_passed_over(
    const Markup* markup, Py_ssize_t at, Py_ssize_t end
) noexcept nogil:
    cdef Py_ssize_t count = 0
    cdef uint64_t erased
    while at < end:
        erased = bytes_equal(markup.out + at, SEPARATOR) & low_bits(end - at)
        erased &= ~bytes_equal(markup.given + at, SEPARATOR)
        count += popcount(erased & ~continuations(markup.given + at))
        at += 64
    return count


cdef inline uint32_t find_continuations(
    Continuations* found, const uint8_t* text, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Return how many there are in the blocks of 64 bytes that a range touches."""
    cdef uint32_t count = 0
    cdef Py_ssize_t i
    for i in range(start >> 6, (end >> 6) + 1):
        found.before[i], found.bits[i] = count, continuations(text + 64 * i)
        count += popcount(found.bits[i])
    return count


cdef inline uint32_t continuations_before(const Continuations* found, uint32_t at) noexcept nogil:
    return bits_before(found.bits, found.before, at)


cdef inline void survey(Prose* prose, Py_ssize_t read, Py_ssize_t complete) noexcept nogil:
    """Take in the given text up to `read`. Its documents are whole up to `complete`."""
    cdef uint8_t* text = given_text(prose)
    cdef const uint64_t* wide = prose.continuations.bits
    cdef Py_ssize_t i, end = max(prose.counted, complete, read - AHEAD), count = 0
    cdef uint32_t wide_blocks[BITMAP_WORDS]
    text[read] = SEPARATOR
    copy_down(prose.markup.out + prose.read, text + prose.read, read + 1 - prose.read)
    find_continuations(&prose.continuations, text, prose.counted, end + 64)
    for i in range(prose.counted >> 6, (end >> 6) + 1):
        prose.starts[i] = bytes_where(ascii_starts, text + 64 * i)
        wide_blocks[count] = i
        count += wide[i] | wide[i + 1] & 1 != 0
    for i in range(count):
        prose.starts[wide_blocks[i]] |= wide_starts(text + 64 * wide_blocks[i])
    prose.surveyed, prose.read = end, read
    if prose.next_rule < end:
        prose.next_rule = next_bit(prose.starts, True, prose.next_rule, end)


cdef inline int take_text(
    Prose* prose, int64_t* row, Py_ssize_t end, bint is_whole
) except -1 nogil:
    """Settle what can be of the next document, which was surveyed and has been read up to `end`."""
    cdef const uint8_t* text = given_text(prose)
    cdef Py_ssize_t start = prose.counted, limit = end if is_whole else prose.surveyed
    cdef Py_ssize_t settled = end if is_whole else max(prose.settled, limit - BEHIND)
    cdef Py_ssize_t continued = (
        continuations_before(&prose.continuations, limit)
        - continuations_before(&prose.continuations, start)
    )
    row[ALL_CHARACTERS] += limit - start - continued
    if continued or continues(text[limit]):
        row[MOJIBAKE] += count_mojibake(text, start, limit)
    if end - prose.settled >= SHORTEST_LOOP:
        row[LOOPED] += count_looped(&prose.loops, text, limit, end)
    prose.next_rule = read_markup(
        &prose.markup, prose.starts, prose.next_rule, limit, prose.surveyed
    )
    row[PASSED_OVER] += count_passed_over(
        &prose.markup, prose.settled, min(settled, prose.markup.erased_end)
    )
    prose.settled, prose.counted = settled, limit
    if is_whole:
        begin_document(prose, end + 1)
    return 0


cdef inline void drop_text(Prose* prose, Py_ssize_t size) noexcept nogil:
    """Follow the buffer, whose first `size` bytes are done with."""
    copy_down(given_text(prose), given_text(prose) + size, prose.read - size)
    prose.settled -= size
    prose.counted -= size
    prose.next_rule -= size
    prose.read -= size
    prose.surveyed -= size
    prose.markup.erased_end -= size
    prose.markup.row_end -= size
    prose.markup.prose_line_end -= size
    prose.loops.next_sample -= size
    prose.loops.end -= size
