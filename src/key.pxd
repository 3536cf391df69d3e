"""Stage 3: the part of a word that the filter stores: all of it, its stem, or its first letters.

Stems come from affix rules. On each side the longest applicable rule fires until none does,
suffixes first. The rules of a side are a trie over symbols, read from that end of the word for a
fixed DEPTH steps; nodes are numbered by depth and the dead node is 0, so the largest node visited
is the longest match. That node and the string's size select how many symbols to strip.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from block cimport ROOM, Block, rows_between
from simd cimport unlikely
from utf8 cimport continues


cdef enum:
    DEPTH = 6
    SIZES = 16  # longer strings are treated alike
    ROOT = 1
    SUFFIX = 0
    PREFIX = 1

cdef struct Affixes:
    const uint16_t* children[2]  # [side][node << shift | symbol]
    const uint8_t* strip[2]  # [side][node * SIZES + size]; less than size
    int shift


cdef inline uint32_t action_index(
    const Affixes* affixes, int side, const uint8_t* symbols, uint32_t size
) noexcept nogil:
    """Reads DEPTH symbols even if that passes the string's far end: no rule so long applies."""
    cdef const uint16_t* children = affixes.children[side]
    cdef size_t node = ROOT, longest = 0
    cdef Py_ssize_t j
    for j in range(DEPTH):
        node = children[node << affixes.shift | symbols[j if side == PREFIX else <Py_ssize_t>size - 1 - j]]
        longest = max(longest, node)
    return longest * SIZES + min(size, <uint32_t>SIZES - 1)


cdef inline void strip_side(
    const Affixes* shared, int side, const uint8_t* symbols, uint32_t* start, uint32_t* size, int count
) noexcept nogil:
    """Go round the rows that still shrink, so that no branch depends on a word."""
    cdef Affixes affixes = shared[0]
    cdef uint32_t active[ROOM]
    cdef uint32_t still[ROOM]
    cdef uint8_t cuts[ROOM]
    cdef uint32_t row
    cdef Py_ssize_t j
    for j in range(count):
        active[j] = j
    while count:
        for j in range(count):
            row = active[j]
            cuts[j] = affixes.strip[side][action_index(&affixes, side, symbols + start[row], size[row])]
        count = rows_between(still, cuts, count, 1, 255)
        for j in range(count):
            row = active[still[j]]
            active[j] = row
            size[row] -= cuts[still[j]]
            if side == PREFIX:
                start[row] += cuts[still[j]]


cdef inline void strip_affixes(
    const Affixes* affixes, int first_side, const uint8_t* symbols, uint32_t* start, uint32_t* size,
    int count,
) noexcept nogil:
    """Shrink up to ROWS ranges of symbols to their stems."""
    if first_side == SUFFIX:
        strip_side(affixes, SUFFIX, symbols, start, size, count)
    strip_side(affixes, PREFIX, symbols, start, size, count)


cdef inline uint32_t skip_characters(const uint8_t* text, uint32_t at, uint32_t end, uint32_t count) noexcept nogil:
    while count and at < end:
        at += 1
        count -= 1
        while at < end and continues(text[at]):
            at += 1
    return at


cdef inline void cut_keys(Block* block, uint32_t most_letters) noexcept nogil:
    """Turn each stem, a range of symbols, into a range of the text. Every row must be spelled."""
    cdef uint32_t end
    cdef int i
    for i in range(block.count):
        block.key.start[i] = block.word.start[i] + block.stem.start[i] - block.spelling.start[i]
        block.key.size[i] = min(block.stem.size[i], most_letters)
    if block.ascii_only:
        return
    for i in range(block.count):
        if unlikely(block.spelling.size[i] != block.word.size[i]):
            end = block.word.start[i] + block.word.size[i]
            block.key.start[i] = skip_characters(
                block.text, block.word.start[i], end, block.key.start[i] - block.word.start[i]
            )
            end = skip_characters(block.text, block.key.start[i], end, block.key.size[i])
            block.key.size[i] = end - block.key.start[i]
