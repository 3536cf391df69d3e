"""Where to end a piece of a long document, so that no construct is split between two pieces."""

from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp

from documents.markup.reading cimport REACH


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


cdef inline Py_ssize_t last_break(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """The size of the longest start of a text that ends between blocks, if one is over half."""
    cdef Py_ssize_t end = last_line_end(text, size // 2 + REACH, size)
    cdef Py_ssize_t fence = open_fence(text, end)
    return min(size, 1 + (fence if fence > max(end - REACH, size // 2) else end))
