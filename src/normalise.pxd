"""Stage 2: raw strings to their normal forms, as wordclf_fast/unicode.py defines them.

Three tiers, each rarer than the last:

1. The whole buffer is folded in place: ASCII by vector, then each two-byte character whose
   normal form is also two bytes (accented Latin, Greek, Cyrillic and so on).
2. A string with any other character is rewritten through the character table.
3. A string whose characters may compose goes to unicodedata, with the GIL.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from block cimport GROWTH, INVALID, Block, any_between
from characters cimport COMPOSES, SPACE, STACKS, character, flags, is_space, normal_size
from simd cimport add_between, bytes_between, low_bits, trailing_zeros, unlikely
from utf8 cimport REPLACEMENT, Decoded, continues, decode


cdef enum:
    UNFINISHED = 0xFF  # tier 1 leaves this byte, which UTF-8 never holds, where tier 2 must look
    # unicodedata takes quadratic time over a pile of marks, and no key is near this long.
    TALLEST_STACK = 256


cdef inline int fold_pairs(uint8_t* text, uint32_t size) except -1 nogil:
    """Tier 1 for two-byte characters. Return whether any byte is left UNFINISHED."""
    cdef uint32_t base, at
    cdef uint64_t inside, high, leads, odd, entry, carry = 0
    cdef uint16_t normal
    cdef bint unfinished = False
    for base in range(0, size, 64):
        inside = low_bits(size - base)
        high = bytes_between(text + base, 0x80, 0xFF) & inside
        if not high:
            carry = 0
            continue
        leads = bytes_between(text + base, 0xC2, 0xDF) & inside
        leads &= bytes_between(text + base + 1, 0x80, 0xBF)
        odd = high & ~(leads | leads << 1 | carry)
        carry = leads >> 63
        while leads:
            at = base + trailing_zeros(leads)
            entry = character((text[at] & 31) << 6 | text[at + 1] & 63)
            if unlikely(normal_size(entry) != 2 or flags(entry) & (COMPOSES | STACKS | SPACE)):
                odd |= leads & -leads
            elif unlikely(<uint8_t>entry < 0xC2):  # two characters, such as "ss"
                odd |= leads & -leads
            else:
                normal = <uint16_t>entry
                memcpy(text + at, &normal, 2)
            leads &= leads - 1
        while odd:
            text[base + trailing_zeros(odd)] = UNFINISHED
            unfinished = True
            odd &= odd - 1
    return unfinished


cdef inline Py_ssize_t compose(
    uint8_t* out, Py_ssize_t room, const uint8_t* raw, uint32_t size
) except -1 with gil:
    from wordclf_fast.unicode import normalise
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


cdef inline int finish_rows(Block* block, bint unfinished) except -1 nogil:
    """Trim each row, and rewrite those that tier 1 left or whose ends split a character."""
    cdef const uint8_t* text = block.text
    cdef uint32_t start, end
    cdef uint8_t first, last
    cdef int i
    for i in range(block.count):
        start = block.word.start[i]
        end = start + block.word.size[i]
        while start < end and unlikely(is_space(text[end - 1])):
            end -= 1
        while start < end and unlikely(is_space(text[start])):
            start += 1
        block.word.start[i] = start
        block.word.size[i] = end - start
        if block.ascii_only or start == end:
            continue
        first = text[start]
        last = text[end - 1]
        if unlikely(continues(first) | (last >= 0xC0)):
            rewrite(block, i)
        elif unfinished and any_between(text + start, end - start, UNFINISHED, UNFINISHED):
            rewrite(block, i)
    return 0


cdef inline int normalise(Block* block, bint trimmed) except -1 nogil:
    """`trimmed` promises that no row starts or ends with ASCII white space."""
    cdef const uint8_t* raw = block.raw
    cdef uint8_t* text = block.text
    cdef uint32_t base, size = block.raw_size
    cdef uint64_t unusual = 0
    cdef uint8_t lowest = 0 if trimmed else 33
    cdef bint unfinished = False
    cdef int i
    for base in range(0, size, 64):
        add_between(text + base, raw + base, c"A", c"Z", 32)
        unusual |= ~bytes_between(text + base, lowest, 127) & low_bits(size - base)
    for i in range(block.count):
        block.word.start[i] = block.given.start[i]
        block.word.size[i] = block.given.size[i]
    block.text_size = size + 1  # fold_pairs may write one byte past the last row
    block.ascii_only = not unusual or not any_between(text, size, 0x80, 0xFF)
    if not block.ascii_only:
        unfinished = fold_pairs(text, size)
    if unusual:
        finish_rows(block, unfinished)
    return 0
