"""Where a text's windows lie. A window is about a sentence, and is judged on its own.

A short text is one window. A longer one is cut into a power of two of equal stretches, and each
stretch starts with a window. Places count characters, so every type of input has the same windows.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from input.column cimport Text, write_utf8
from support.simd cimport leading_zeros, low_bits, popcount
from support.utf8 cimport continuations, continues, count_characters


cdef enum:
    SHORTEST_STRETCH = 96  # characters: some 15 words, which nearly always tell their language
    LONGEST_WINDOW = 2 * SHORTEST_STRETCH - 1
    WINDOW_BYTES = 4 * LONGEST_WINDOW + 3  # with a sign at each cut, and a line feed
    MOST_WINDOWS = 64  # as a poll, that is good to 6% of the text, however long it is
    MOST_READ = LONGEST_WINDOW  # bytes of a window: wide characters take longer, and say more each
    WHOLE = 16

cdef struct Line:
    uint32_t size
    uint32_t stands_for  # the characters of its window over those that were read, times WHOLE

cdef struct Windows:
    Py_ssize_t count
    Py_ssize_t starts[MOST_WINDOWS + 1]  # of the stretches, in the text's units


cdef inline Py_ssize_t length_of(const Text* text) noexcept nogil:
    """In characters, of a text of 64 or more units. It reads nothing past their end."""
    cdef Py_ssize_t head = text.length - 64
    if text.unit:
        return text.length
    return count_characters(text.data, head) + count_characters(text.data + head, 64)


cdef inline Py_ssize_t skip_characters(
    const Text* text, Py_ssize_t at, Py_ssize_t count
) noexcept nogil:
    """Where the character starts that is `count` on from `at`, or else the end of the text."""
    cdef uint64_t firsts
    cdef int step, place = 0
    if text.unit:
        return min(at + count, text.length)
    while at + 64 <= text.length:
        firsts = ~continuations(text.data + at)
        if popcount(firsts) > count:
            for step in range(5, -1, -1):  # a binary search
                place += (popcount(firsts & low_bits(place + (1 << step))) <= count) << step
            return at + place
        at, count = at + 64, count - popcount(firsts)
    while at < text.length and (count or continues(text.data[at])):
        at, count = at + 1, count - (not continues(text.data[at]))
    return at


cdef inline void place_windows(Windows* windows, const Text* text) noexcept nogil:
    cdef Py_ssize_t i, characters = 0, stretch
    if text.length > LONGEST_WINDOW:
        characters = length_of(text)
    cdef int shift = 63 - leading_zeros(min(characters // SHORTEST_STRETCH, MOST_WINDOWS) or 1)
    windows.count, stretch = 1 << shift, characters >> shift
    windows.starts[0], windows.starts[windows.count] = 0, text.length
    for i in range(1, windows.count):
        if characters == text.length:
            windows.starts[i] = i * stretch
        else:
            windows.starts[i] = skip_characters(text, windows.starts[i - 1], stretch)


cdef inline Line write_window(
    uint8_t* out, const Windows* windows, const Text* text, Py_ssize_t which
) noexcept nogil:
    """Write it as a line of UTF-8.

    An underscore at each cut makes the word that it may have broken look like code, which does not
    count. The text may have changed since its windows were placed, so it sets the bounds.
    """
    cdef Py_ssize_t start = min(windows.starts[which], text.length)
    cdef Py_ssize_t end = min(windows.starts[which + 1], text.length)
    cdef uint8_t* window = out + (start > 0)
    cdef uint32_t whole = 0, size, stands_for = WHOLE
    if end - start > LONGEST_WINDOW:
        end = min(end, skip_characters(text, start, LONGEST_WINDOW), start + 4 * LONGEST_WINDOW)
    out[0] = c"_"
    if end > start:
        whole = write_utf8(window, text, start, end - start)
    size = whole
    if whole > MOST_READ:
        size = MOST_READ
        while continues(window[size]) and size > MOST_READ - 3:
            size -= 1
        stands_for *= count_characters(window, whole)
        stands_for //= count_characters(window, size) or 1
    window[size] = c"_"
    size += end < text.length or size < whole
    window[size] = c"\n"
    return Line(window + size + 1 - out, stands_for)
