"""Stage 2: raw strings to their normal forms, as _native/unicode.py defines them.

Three tiers, each rarer than the last:

1. The whole buffer is folded in place: ASCII by vector, then each two-byte character whose
   normal form is also two bytes (accented Latin, Greek, Cyrillic and so on).
2. A string with any other character is rewritten through the character table.
3. A string whose characters may compose goes to unicodedata, with the GIL.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from support.block cimport GROWTH, INVALID, ROOM, Block, any_between, rows_between
from text.characters cimport COMPOSES, SPACE, STACKS, character, flags, is_space, normal_size
from support.simd cimport add_between, bytes_between, low_bits, trailing_zeros, unlikely
from text.utf8 cimport REPLACEMENT, Decoded, continues, decode


cdef enum:
    UNFINISHED = 0xFF  # tier 1 leaves this byte, which UTF-8 never holds, where tier 2 must look
    # unicodedata takes quadratic time over a pile of marks, and no key is near this long.
    TALLEST_STACK = 256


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


cdef inline Py_ssize_t compose(
    uint8_t* out, Py_ssize_t room, const uint8_t* raw, uint32_t size
) except -1 with gil:
    from wordclf_fast._native.unicode import normalise
    cdef bytes normal = normalise(raw[:size].decode("utf-8", "replace")).encode()
    size = min(len(normal), room)
    memcpy(out, <const char*>normal, size)
    return size


cdef inline int trim_wide(Block* block, int i) except -1 nogil:
    cdef uint32_t start = block.word.start[i], end = start + block.word.size[i], last
    cdef Decoded found
    while start < end:
        found = decode(block.text + start, end - start)
        if not flags(character(found.point)) & SPACE:
            break
        start += found.size
    while start < end:
        last = end - 1
        while last > start and continues(block.text[last]):
            last -= 1
        if not flags(character(decode(block.text + last, end - last).point)) & SPACE:
            break
        end = last
    block.word.start[i] = start
    block.word.size[i] = end - start
    return 0


cdef inline int rewrite(Block* block, int i) except -1 nogil:
    """Tiers 2 and 3: append row i's normal form to the text."""
    cdef const uint8_t* raw = block.raw + block.given.start[i]
    cdef uint8_t* out = block.text + block.text_size
    cdef uint32_t at = 0, size = 0, stack = 0, tallest = 0, seen = 0, left = block.given.size[i]
    cdef uint64_t entry
    cdef Decoded found
    while at < left:
        found = decode(raw + at, left - at)
        if unlikely(found.point == REPLACEMENT and found.size == 1):
            block.state[i] |= INVALID
        at += found.size
        entry = character(found.point)
        memcpy(out + size, &entry, 4)
        size += normal_size(entry)
        seen |= flags(entry)
        if flags(entry) & STACKS:
            stack += 1
            tallest = max(tallest, stack)
        elif normal_size(entry):
            stack = 0
    if (seen & COMPOSES or tallest > 1) and tallest <= TALLEST_STACK:
        size = compose(out, GROWTH * left, raw, left)
        seen = SPACE
    block.word.start[i] = block.text_size
    block.word.size[i] = size
    block.text_size += size
    if seen & SPACE or size and (is_space(out[0]) or is_space(out[size - 1])):
        trim_wide(block, i)
    return 0


cdef inline int finish_rows(
    Block* block, uint32_t low, uint32_t high, bint unfinished
) except -1 nogil:
    """Trim the rows that reach from low to high. Rewrite those that tier 1 could not finish."""
    cdef const uint8_t* text = block.text
    cdef uint8_t reaches[ROOM]
    cdef uint32_t rows[ROOM]
    cdef uint32_t start, end
    cdef bint ascii_only = block.ascii_only
    cdef int i, j, count = block.count
    for i in range(count):
        reaches[i] = (block.word.start[i] < high) & (block.word.start[i] + block.word.size[i] > low)
    for j in range(rows_between(rows, reaches, count, 1, 1)):
        i = rows[j]
        start = block.word.start[i]
        end = start + block.word.size[i]
        while start < end and is_space(text[end - 1]):
            end -= 1
        while start < end and unlikely(is_space(text[start])):
            start += 1
        block.word.start[i] = start
        block.word.size[i] = end - start
        if ascii_only or start == end:
            continue
        if unlikely(continues(text[start]) | (text[end - 1] >= 0xC0)):  # its ends split a character
            rewrite(block, i)
        elif unfinished and any_between(text + start, end - start, UNFINISHED, UNFINISHED):
            rewrite(block, i)
    return 0


cdef inline int normalise(Block* block, bint trimmed) except -1 nogil:
    """`trimmed` promises that no row starts or ends with ASCII white space."""
    cdef const uint8_t* raw = block.raw
    cdef uint8_t* text = block.text
    cdef uint32_t base, size = block.raw_size, low = size, high = 0
    cdef uint8_t lowest = 0 if trimmed else 33
    cdef bint unfinished = False
    cdef int i, count = block.count
    for base in range(0, size, 64):
        add_between(text + base, raw + base, c"A", c"Z", 32)
        if ~bytes_between(text + base, lowest, 127) & low_bits(size - base):
            low, high = min(low, base), base + 64
    for i in range(count):
        block.word.start[i] = block.given.start[i]
        block.word.size[i] = block.given.size[i]
    block.text_size = size + 1  # fold_pairs may write one byte past the last row
    block.ascii_only = True
    if high:
        high = min(high, size)
        if any_between(text + low, high - low, 0x80, 0xFF):
            block.ascii_only = False
            unfinished = fold_pairs(text, low, high)
        finish_rows(block, low, high, unfinished)
    return 0
