"""Stage 2: raw strings to their normal forms, as _native/unicode.py defines them.

Three steps, each rarer than the last:

1. The whole buffer is folded in place: ASCII by vector, then what in_place.pxd can do.
2. A string with any other character is rewritten through the character table.
3. Characters that may compose or change places are replaced a cluster at a time.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from input.rows cimport INVALID, Rows
from support.bitmap cimport next_bit
from support.block cimport ROOM, ROWS, TEXT_BYTES, Ranges, Upcoming, rows_between, unbounded
from support.simd cimport add_between, bytes_between, low_bits, unlikely
from support.utf8 cimport REPLACEMENT, Decoded, continues, decode
from text.characters cimport COMPOSES, SPACE, STACKS, character, flags, is_space, normal_size
from text.clusters cimport fold_cluster
from text.in_place cimport UNFINISHED_WORDS, fold_in_place


cdef enum:
    # unicodedata takes quadratic time over a pile of marks, and no key is near this long.
    LONGEST_CLUSTER = 512  # bytes

cdef struct Words:
    Ranges word  # in text
    uint8_t state[ROOM]  # that of Rows, with INVALID added
    uint8_t text[TEXT_BYTES]
    uint64_t unfinished[UNFINISHED_WORDS]  # a bit for each byte that step 1 left to step 2
    uint32_t text_size
    int count
    bint ascii_only
    bint keeps_dots  # a setting: whether a combining dot stays on an i, as in format version 1
    Upcoming upcoming


cdef inline int trim_wide(Words* words, int i) except -1 nogil:
    cdef uint32_t start = words.word.start[i], end = start + words.word.size[i], last
    cdef Decoded found
    while start < end:
        found = decode(words.text + start, end - start)
        if not flags(character(found.point)) & SPACE:
            break
        start += found.size
    while start < end:
        last = end - 1
        while last > start and continues(words.text[last]):
            last -= 1
        if not flags(character(decode(words.text + last, end - last).point)) & SPACE:
            break
        end = last
    words.word.start[i] = start
    words.word.size[i] = end - start
    return 0


cdef inline int rewrite(Words* words, const Rows* rows, int i) except -1 nogil:
    """Steps 2 and 3: append row i's normal form to the text."""
    cdef const uint8_t* raw = rows.raw + rows.given.start[i]
    cdef uint8_t* out = words.text + words.text_size
    cdef uint32_t at = 0, size = 0, seen = 0, left = rows.given.size[i]
    cdef uint32_t first, start, stack, inside, traits
    cdef uint64_t entry
    cdef Decoded found
    while at < left:
        first, start, stack, inside = at, size, 0, 0
        while at < left:  # one cluster
            found = decode(raw + at, left - at)
            entry = character(found.point)
            traits = flags(entry)
            if at > first and not traits & (COMPOSES | STACKS) and normal_size(entry):
                break
            if unlikely(found.point == REPLACEMENT and found.size == 1):
                words.state[i] |= INVALID
            at += found.size
            memcpy(out + size, &entry, 4)
            size += normal_size(entry)
            inside |= traits
            stack += traits & STACKS != 0
        if (inside & COMPOSES or stack > 1) and size - start <= LONGEST_CLUSTER:
            size = start + fold_cluster(out + start, raw + first, at - first, words.keeps_dots)
        seen |= inside
    words.word.start[i] = words.text_size
    words.word.size[i] = size
    words.text_size += size
    if seen & SPACE or size and (is_space(out[0]) or is_space(out[size - 1])):
        trim_wide(words, i)
    return 0


cdef inline int finish_rows(
    Words* words, const Rows* rows, uint32_t low, uint32_t high, bint unfinished
) except -1 nogil:
    """Trim the rows with bytes from low to high. Rewrite those that step 1 could not finish."""
    cdef const uint8_t* text = words.text
    cdef uint8_t reaches[ROOM]
    cdef uint32_t chosen[ROOM]
    cdef uint32_t start, end
    cdef bint ascii_only = words.ascii_only
    cdef bint splits  # whether an end of the row lies within a character
    cdef int i, j, count = words.count
    for i in range(count):
        reaches[i] = (words.word.start[i] < high) & (words.word.start[i] + words.word.size[i] > low)
    for j in range(rows_between(chosen, reaches, count, 1, 1)):
        i = chosen[j]
        start = words.word.start[i]
        end = start + words.word.size[i]
        while start < end and is_space(text[end - 1]):
            end -= 1
        while start < end and unlikely(is_space(text[start])):
            start += 1
        words.word.start[i] = start
        words.word.size[i] = end - start
        if ascii_only or start == end:
            continue
        splits = continues(text[start]) | (text[end - 1] >= 0xC0) | (text[max(end, 2u) - 2] >= 0xE0)
        start, end = max(start, low), min(end, high)
        if unlikely(splits) or unfinished and next_bit(words.unfinished, True, start, end) < end:
            rewrite(words, rows, i)
    return 0


cdef inline int normalise(Words* words, const Rows* rows) except -1 nogil:
    cdef const uint8_t* raw = rows.raw
    cdef uint8_t* text = words.text
    cdef uint32_t size = rows.raw_size, low = size, high = 0
    cdef size_t base
    cdef uint64_t odd
    cdef bint unfinished = False
    cdef Py_ssize_t i, count = rows.count
    words.count, words.upcoming = count, rows.upcoming
    memcpy(words.state, rows.state, unbounded(ROWS))
    for base in range(0, size, 64):
        add_between(text + base, raw + base, c"A", c"Z", 32)
        odd = bytes_between(text + base, 9, 32) | bytes_between(text + base, 0x80, 0xFF)
        if unlikely(odd != 0) and odd & low_bits(size - base):
            low, high = min(low, <uint32_t>base), base + 64
    for i in range(count):
        words.word.start[i] = rows.given.start[i]
        words.word.size[i] = rows.given.size[i]
    words.text_size = size + 1  # fold_in_place may write one byte past the last row
    words.ascii_only = True
    if high:
        high = min(high, size)
        for base in range(low, high, 64):
            odd = bytes_between(text + base, 0x80, 0xFF) & low_bits(high - base)
            words.unfinished[base >> 6] = odd
            words.ascii_only &= not odd
        if not words.ascii_only:
            unfinished = fold_in_place(words.unfinished, text, low, high)
        finish_rows(words, rows, low, high, unfinished)
    return 0
