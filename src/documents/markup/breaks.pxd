"""Where to end a piece of a long document, so that no construct or loop is split between two."""

from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp

from documents.faults.loops cimport LONGEST_PERIOD, SHORTEST_COLUMN_LOOP, Loops, count_looped
from documents.markup.reading cimport REACH
from documents.tokens.cuts cimport last_cut


cdef enum:
    LOOP_SPAN = 2 * SHORTEST_COLUMN_LOOP  # so much of any loop counts on its own
    LOOP_MARGIN = LOOP_SPAN + 2 * LONGEST_PERIOD  # the search for one reads a little further
    STEP_BACK = 1024
    MOST_STEPS = 8  # these lead out of a short loop, or far enough into a long one


cdef inline Py_ssize_t last_line_end(
    const uint8_t* text, Py_ssize_t first, Py_ssize_t end
) noexcept nogil:
    """That of the last blank line in a range, or else of the last line, or else `end`."""
    cdef Py_ssize_t at, found = end
    for at in range(end - 1, max(first, 1), -1):
        if text[at] == 10:
            if text[at - 1 - (text[at - 1] == 13)] == 10:
                return at
            found = at if found == end else found
    return found


cdef inline Py_ssize_t open_fence(const uint8_t* text, Py_ssize_t end) noexcept nogil:
    """The line end before the fence that is open at a place, or -1. A label never closes one."""
    cdef Py_ssize_t at = 0, opened = -1
    cdef const uint8_t* found
    cdef bint is_bare
    while (found := <const uint8_t*>memchr(text + at, c"`", end - at)) != NULL:
        at = found - text
        if at + 3 <= end and (at == 0 or text[at - 1] == 10) and not memcmp(found, b"```", 3):
            is_bare = at + 3 == end or text[at + 3] in b"`\r\n "
            opened = -1 if opened >= 0 and is_bare else max(at - 1, 0)
        at += 1
    return opened


cdef inline Py_ssize_t last_block_end(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """The size of the longest start of a text that ends between blocks, if one is over half."""
    cdef Py_ssize_t end = last_line_end(text, size // 2 + REACH, size)
    cdef Py_ssize_t fence = open_fence(text, end)
    return min(size, 1 + (fence if fence > max(end - REACH, size // 2) else end))


cdef inline Py_ssize_t looped_between(
    const uint8_t* text, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    cdef Loops loops = Loops(start, 0, start, 0)
    return count_looped(&loops, text, end, end)


cdef inline bint shortens_loop(const uint8_t* text, Py_ssize_t cut) noexcept nogil:
    """Whether a cut leaves too little of a loop on one side for that to count."""
    cdef Py_ssize_t start = cut - LOOP_SPAN, end = cut + LOOP_SPAN
    return looped_between(text, start, end) != (
        looped_between(text, start, cut) + looped_between(text, cut, end)
    )


cdef inline Py_ssize_t last_break(const uint8_t* text, Py_ssize_t size) except -1 nogil:
    """The end of a block, at which no loop is shortened if the text is long enough to choose."""
    cdef Py_ssize_t _, cut, end = 0, limit = size - LOOP_MARGIN
    if size < 16 * LOOP_MARGIN:
        return last_block_end(text, size)
    for _ in range(MOST_STEPS):
        end = last_block_end(text, limit)
        cut = last_cut(text, end - STEP_BACK, end)
        if cut < size // 2 + STEP_BACK or not shortens_loop(text, cut):
            break
        limit = cut - STEP_BACK
    return end
