"""Normal forms to symbols: one byte a character, numbered by the model's alphabet.

The picked rows are laid end to end with a BOUNDARY before, between and after them. A word's
bigrams, start and end included, are then just the adjacent pairs of one range.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from block cimport SLACK, Block, any_between
from characters cimport SCRIPTS, base_letter, character
from simd cimport copy32, map_ascii, unlikely
from utf8 cimport Decoded, decode


cdef enum:
    BOUNDARY = 0
    OTHER = 1
    MOST_SYMBOLS = 64
    MAPPED = 128  # marks a byte that already is a symbol
    MARGIN = 16  # boundaries ahead of the first word, for stages that look back

cdef struct Alphabet:
    # ASCII to symbol, then MAPPED + symbol to symbol. The second takes separators as boundaries.
    uint8_t ascii[2][256]
    const uint8_t* symbol_at  # by code point, up to `points`; 0 if absent
    uint32_t points
    int count
    int shift  # log2 of a bigram table's row
    uint8_t own_script[SCRIPTS]
    bint latin


cdef inline int unmapped(const Alphabet* alphabet, uint32_t point) except -1 nogil:
    """A character as a byte that the ASCII map will turn into its symbol."""
    if point < 128:
        return point
    if point < alphabet.points and alphabet.symbol_at[point]:
        return MAPPED + alphabet.symbol_at[point]
    return base_letter(character(point)) or MAPPED + OTHER


cdef inline Py_ssize_t spell_wide(
    uint8_t* out, const Alphabet* alphabet, const uint8_t* text, uint32_t size
) except -1 nogil:
    cdef uint32_t at = 0, count = 0
    cdef Decoded found
    while at < size:
        found = decode(text + at, size - at)
        out[count] = unmapped(alphabet, found.point)
        at += found.size
        count += 1
    return count


cdef inline int spell(Block* block, const Alphabet* alphabet, bint in_parts) except -1 nogil:
    cdef uint8_t* symbols = block.symbols
    cdef const uint8_t* word
    cdef uint32_t row, size, base, at = MARGIN
    cdef bint ascii_only = block.ascii_only
    cdef Py_ssize_t j
    memset(symbols, MAPPED + BOUNDARY, MARGIN)
    for j in range(block.picked_count):
        row = block.picked[j]
        word = block.text + block.word.start[row]
        size = block.word.size[row]
        if not ascii_only and unlikely(any_between(word, size, 0x80, 0xFF)):
            size = spell_wide(symbols + at, alphabet, word, size)
        elif unlikely(size > 32):
            memcpy(symbols + at, word, size)
        else:
            copy32(symbols + at, word)
        block.spelling.start[j] = at
        block.spelling.size[j] = size
        symbols[at + size] = MAPPED + BOUNDARY
        at += size + 1
    memset(symbols + at, MAPPED + BOUNDARY, SLACK)
    for base in range(0, at + 64, 64):
        map_ascii(symbols + base, alphabet.ascii[in_parts])
    block.symbol_size = at
    return 0
