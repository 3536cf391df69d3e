"""Stage 2: raw strings to their normal forms, as _native/unicode.py defines them.

Three tiers, each rarer than the last:

1. The whole buffer is folded in place: ASCII by vector, then each two-byte character whose
   normal form is also two bytes (accented Latin, Greek, Cyrillic and so on).
2. A string with any other character is rewritten through the character table.
3. Characters that may compose or change places are replaced a cluster at a time.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from input.rows cimport INVALID, Rows
from support.block cimport ROOM, ROWS, TEXT_BYTES, Ranges, Upcoming, any_between, rows_between
from support.simd cimport add_between, bytes_between, low_bits, trailing_zeros, unlikely
from support.utf8 cimport REPLACEMENT, Decoded, continues, decode
from text.characters cimport COMPOSES, SPACE, STACKS, character, flags, is_space, normal_size
from text.clusters cimport fold_cluster


cdef enum:
    UNFINISHED = 0xFF  # tier 1 leaves this byte, which UTF-8 never holds, where tier 2 must look
    # unicodedata takes quadratic time over a pile of marks, and no key is near this long.
    TALLEST_STACK = 256

cdef struct Words:
    Ranges word  # in text
    uint8_t state[ROOM]  # that of Rows, with INVALID added
    uint8_t text[TEXT_BYTES]
    uint32_t text_size
    int count
    bint ascii_only
    bint keeps_dots  # a setting: whether a combining dot stays on an i, as in format version 1
    Upcoming upcoming


cdef extern from *:
    """
    /* By the two bytes of a character: those of its normal form, else 1; 0 until known. */
    static uint16_t folded_pairs[1 << 16] __attribute__((unused));
    """
    uint16_t folded_pairs[1 << 16]


cdef inline uint16_t learn_pair(uint16_t pair) except 0 nogil:
    cdef uint64_t entry = character((pair & 31) << 6 | pair >> 8 & 63)
    cdef bint one_pair = normal_size(entry) == 2 and <uint8_t>entry >= 0xC2
    folded_pairs[pair] = entry if one_pair and not flags(entry) & (COMPOSES | STACKS | SPACE) else 1
    return folded_pairs[pair]


cdef inline int fold_pairs(uint8_t* text, uint32_t first, uint32_t size) except -1 nogil:
    """Tier 1 for two-byte characters. Return whether any byte is left UNFINISHED."""
    cdef uint32_t base
    cdef uint64_t inside, high, leads, odd, carry = 0
    cdef uint16_t pair, normal
    cdef uint8_t* chunk
    cdef bint unfinished = False
    for base in range(first, size, 64):
        chunk, inside = text + base, low_bits(size - base)
        high = bytes_between(chunk, 0x80, 0xFF) & inside
        leads = bytes_between(chunk, 0xC2, 0xDF) & bytes_between(chunk + 1, 0x80, 0xBF) & inside
        odd = high & ~(leads | leads << 1 | carry)
        carry = leads >> 63
        while leads:
            memcpy(&pair, chunk + trailing_zeros(leads), 2)
            normal = folded_pairs[pair]
            if unlikely(normal <= 1) and (normal := normal or learn_pair(pair)) == 1:
                odd |= leads & -leads
            else:
                memcpy(chunk + trailing_zeros(leads), &normal, 2)
            leads &= leads - 1
        while odd:
            chunk[trailing_zeros(odd)] = UNFINISHED
            unfinished = True
            odd &= odd - 1
    return unfinished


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
    """Tiers 2 and 3: append row i's normal form to the text."""
    cdef const uint8_t* raw = rows.raw + rows.given.start[i]
    cdef uint8_t* out = words.text + words.text_size
    cdef uint32_t at = 0, size = 0, seen = 0, left = rows.given.size[i]
    cdef uint32_t first, start, stack, inside, kind
    cdef uint64_t entry
    cdef Decoded found
    while at < left:
        first, start, stack, inside = at, size, 0, 0
        while at < left:  # one cluster
            found = decode(raw + at, left - at)
            entry = character(found.point)
            kind = flags(entry)
            if at > first and not kind & (COMPOSES | STACKS) and normal_size(entry):
                break
            if unlikely(found.point == REPLACEMENT and found.size == 1):
                words.state[i] |= INVALID
            at += found.size
            memcpy(out + size, &entry, 4)
            size += normal_size(entry)
            inside |= kind
            stack += kind & STACKS != 0
        if (inside & COMPOSES or stack > 1) and stack <= TALLEST_STACK:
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
    """Trim the rows that reach from low to high. Rewrite those that tier 1 could not finish."""
    cdef const uint8_t* text = words.text
    cdef uint8_t reaches[ROOM]
    cdef uint32_t chosen[ROOM]
    cdef uint32_t start, end
    cdef bint ascii_only = words.ascii_only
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
        if unlikely(continues(text[start]) | (text[end - 1] >= 0xC0)):  # its ends split a character
            rewrite(words, rows, i)
        elif unfinished and any_between(text + start, end - start, UNFINISHED, UNFINISHED):
            rewrite(words, rows, i)
    return 0


cdef inline int normalise(Words* words, const Rows* rows) except -1 nogil:
    cdef const uint8_t* raw = rows.raw
    cdef uint8_t* text = words.text
    cdef uint32_t size = rows.raw_size, low = size, high = 0
    cdef size_t base
    cdef uint64_t odd
    cdef bint unfinished = False
    cdef int i, count = rows.count
    words.count, words.upcoming = count, rows.upcoming
    memcpy(words.state, rows.state, ROWS)
    for base in range(0, size, 64):
        add_between(text + base, raw + base, c"A", c"Z", 32)
        odd = bytes_between(text + base, 9, 32) | bytes_between(text + base, 0x80, 0xFF)
        if unlikely(odd != 0) and odd & low_bits(size - base):
            low, high = min(low, <uint32_t>base), base + 64
    for i in range(count):
        words.word.start[i] = rows.given.start[i]
        words.word.size[i] = rows.given.size[i]
    words.text_size = size + 1  # fold_pairs may write one byte past the last row
    words.ascii_only = True
    if high:
        high = min(high, size)
        if any_between(text + low, high - low, 0x80, 0xFF):
            words.ascii_only = False
            unfinished = fold_pairs(text, low, high)
        finish_rows(words, rows, low, high, unfinished)
    return 0
